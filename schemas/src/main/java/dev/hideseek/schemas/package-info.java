/** The events that hideseek reads and writes, and their Kafka Serdes. */
@NullMarked
package dev.hideseek.schemas;

import org.jspecify.annotations.NullMarked;
