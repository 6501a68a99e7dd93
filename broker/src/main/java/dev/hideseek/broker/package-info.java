/** A real Kafka broker with hideseek's three topics, for tests and for trying things out. */
@NullMarked
package dev.hideseek.broker;

import org.jspecify.annotations.NullMarked;
