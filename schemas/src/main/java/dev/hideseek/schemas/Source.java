package dev.hideseek.schemas;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;

/**
 * Where and when a query stood in Kafka.
 *
 * @param timestamp the query record's time, in milliseconds since 1970
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Source(String topic, int partition, long offset, long timestamp) {}
