/**
 * The processor, for running inside a Java program. Start at {@link
 * dev.hideseek.consumer.Processor}.
 */
@NullMarked
package dev.hideseek.consumer;

import org.jspecify.annotations.NullMarked;
