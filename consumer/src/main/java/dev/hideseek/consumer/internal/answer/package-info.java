/** Turns a record into its outcome, and sends nothing. Not public API. */
@NullMarked
package dev.hideseek.consumer.internal.answer;

import org.jspecify.annotations.NullMarked;
