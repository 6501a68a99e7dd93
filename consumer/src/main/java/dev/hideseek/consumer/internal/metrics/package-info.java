/** The Kafka clients' metrics, as Micrometer's meters. Not public API. */
@NullMarked
package dev.hideseek.consumer.internal.metrics;

import org.jspecify.annotations.NullMarked;
