/** One class for each command. Not public API. */
@NullMarked
package dev.hideseek.cli.internal.commands;

import org.jspecify.annotations.NullMarked;
