/** Polls, transactions, recovery and threads. Not public API. */
@NullMarked
package dev.hideseek.consumer.internal.loop;

import org.jspecify.annotations.NullMarked;
