package dev.hideseek.consumer.internal.delivery;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The results and replies that a topic has refused, so that the next attempt leaves them out. */
final class Refusals {
  private record Refused(Delivery.Kind kind, int partition, long offset) {}

  private final Map<Refused, String> reasons = new HashMap<>();

  void add(Delivery delivery, String reason) {
    reasons.put(
        new Refused(delivery.kind(), delivery.queryPartition(), delivery.queryOffset()), reason);
  }

  /** Returns null unless this query's result or reply was refused. */
  @Nullable String reason(Delivery.Kind kind, ConsumerRecord<?, ?> query) {
    return reasons.isEmpty()
        ? null
        : reasons.get(new Refused(kind, query.partition(), query.offset()));
  }

  void forgetBefore(Map<TopicPartition, OffsetAndMetadata> committed) {
    committed.forEach(
        (partition, next) ->
            reasons
                .keySet()
                .removeIf(
                    refused ->
                        refused.partition == partition.partition()
                            && refused.offset < next.offset()));
  }
}
