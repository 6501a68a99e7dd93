/** Query files, as people save them. Not public API. */
@NullMarked
package dev.hideseek.producer.internal.files;

import org.jspecify.annotations.NullMarked;
