/** Files in, outcomes out, and the terminal. Not public API. */
@NullMarked
package dev.hideseek.cli.internal.io;

import org.jspecify.annotations.NullMarked;
