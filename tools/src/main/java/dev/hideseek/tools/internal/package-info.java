/** What the tools share. Not public API. */
@NullMarked
package dev.hideseek.tools.internal;

import org.jspecify.annotations.NullMarked;
