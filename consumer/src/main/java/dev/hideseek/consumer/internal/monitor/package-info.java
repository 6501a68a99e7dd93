/** Counts, health and findings. It looks on, and can neither stop nor slow the work. */
@NullMarked
package dev.hideseek.consumer.internal.monitor;

import org.jspecify.annotations.NullMarked;
