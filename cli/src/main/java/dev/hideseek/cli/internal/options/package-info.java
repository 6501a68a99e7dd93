/** The flags that several commands share. Not public API. */
@NullMarked
package dev.hideseek.cli.internal.options;

import org.jspecify.annotations.NullMarked;
