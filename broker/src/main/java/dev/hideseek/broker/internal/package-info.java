/** A real Kafka broker inside this JVM. Not public API. */
@NullMarked
package dev.hideseek.broker.internal;

import org.jspecify.annotations.NullMarked;
