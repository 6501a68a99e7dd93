/** Query files, as people save them. Not public API. */
@NullMarked
package dev.hideseek.tools.internal.files;

import org.jspecify.annotations.NullMarked;
