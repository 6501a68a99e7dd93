/** The command's log: its levels, its two formats and where it goes. Not public API. */
@NullMarked
package dev.hideseek.cli.internal.log;

import org.jspecify.annotations.NullMarked;
