/** The audit, and the checker that it shares with the load test. Not public API. */
@NullMarked
package dev.hideseek.producer.internal.audit;

import org.jspecify.annotations.NullMarked;
