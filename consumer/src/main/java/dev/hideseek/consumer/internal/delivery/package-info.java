/** Decides where an outcome may go, sends it there and counts it. Not public API. */
@NullMarked
package dev.hideseek.consumer.internal.delivery;

import org.jspecify.annotations.NullMarked;
