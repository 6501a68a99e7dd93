/** The process itself: its streams, its signals and its exit status. Not public API. */
@NullMarked
package dev.hideseek.cli.internal.process;

import org.jspecify.annotations.NullMarked;
