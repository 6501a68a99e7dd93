package dev.hideseek.testkit;

import org.apache.kafka.common.protocol.ApiKeys;

/**
 * What a test can choose a request by.
 *
 * @param broker the broker's place in the order of {@link KafkaProxy#addBroker}
 */
public record Request(ApiKeys api, String clientId, int broker) {}
