/** The audit, and the checker that it shares with the load test. Not public API. */
@NullMarked
package dev.hideseek.tools.internal.audit;

import org.jspecify.annotations.NullMarked;
