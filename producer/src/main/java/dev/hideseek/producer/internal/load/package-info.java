/** The load test. Not public API. */
@NullMarked
package dev.hideseek.producer.internal.load;

import org.jspecify.annotations.NullMarked;
