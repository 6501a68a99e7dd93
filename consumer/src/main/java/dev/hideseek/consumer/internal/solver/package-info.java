/** The searches. They know nothing of Kafka or JSON, and allocate nothing. Not public API. */
@NullMarked
package dev.hideseek.consumer.internal.solver;

import org.jspecify.annotations.NullMarked;
