package dev.hideseek.consumer;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** Runs a test's action inside the processor's thread, as it sends a result. */
public final class SendHook
    implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], ByteBuffer> {
  private static volatile Runnable action;
  static volatile Object lastBatchSize;

  /** Returns the Kafka properties of a processor that runs the action. */
  static Map<String, Object> running(Runnable onSend) {
    action = onSend;
    return new HashMap<>(Map.of("interceptor.classes", SendHook.class.getName()));
  }

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    action.run();
    return record;
  }

  @Override
  public ConsumerRecords<byte[], ByteBuffer> onConsume(
      ConsumerRecords<byte[], ByteBuffer> records) {
    return records;
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void configure(Map<String, ?> settings) {
    if (settings.containsKey("transactional.id")) {
      lastBatchSize = settings.get("batch.size");
    }
  }

  @Override
  public void close() {}
}
