/** The entry point, and how a command starts, fails and ends. Not public API. */
@NullMarked
package dev.hideseek.cli.internal;

import org.jspecify.annotations.NullMarked;
