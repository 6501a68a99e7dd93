/** Kafka settings, topic facts and failures in plain words. Not public API. */
@NullMarked
package dev.hideseek.cluster.internal;

import org.jspecify.annotations.NullMarked;
