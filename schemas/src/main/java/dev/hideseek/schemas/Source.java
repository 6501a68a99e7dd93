package dev.hideseek.schemas;

/**
 * Where and when a query stood in Kafka.
 *
 * @param timestamp the query record's time, in milliseconds since 1970
 */
public record Source(String topic, int partition, long offset, long timestamp) {}
