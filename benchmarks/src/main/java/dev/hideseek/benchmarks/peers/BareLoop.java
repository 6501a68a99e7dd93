package dev.hideseek.benchmarks.peers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.loop.internal.config.WorkerConfig;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.internal.json.EventWriter;
import dev.hideseek.tools.internal.load.Workload;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** The ceiling: our clients and our commit interval, sending ready-made results without a look. */
public final class BareLoop {
  private static final long TRANSACTION_NANOS =
      MILLISECONDS.toNanos(WorkerConfig.COMMIT_INTERVAL_MILLIS);

  private BareLoop() {}

  public static void main(String[] args) {
    Job job = Job.of(args);
    byte[][] results = readyMade(job);
    try (Consumer<byte[], ByteBuffer> consumer = subscribed(job);
        Producer<byte[], byte[]> producer =
            job.connection().clients().producer(job.producerConfig())) {
      producer.initTransactions();
      Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
      for (int sent = 0; ; offsets.clear()) {
        producer.beginTransaction();
        for (long due = System.nanoTime() + TRANSACTION_NANOS;
            offsets.isEmpty() || System.nanoTime() < due; ) {
          ConsumerRecords<byte[], ByteBuffer> records = consumer.poll(Duration.ofMillis(100));
          for (ConsumerRecord<byte[], ByteBuffer> record : records) {
            var unused =
                producer.send(
                    new ProducerRecord<>(
                        job.topics().results(),
                        record.key(),
                        results[sent++ & (results.length - 1)]));
          }
          offsets.putAll(records.nextOffsets());
        }
        producer.flush();
        producer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
        producer.commitTransaction();
      }
    }
  }

  static Consumer<byte[], ByteBuffer> subscribed(Job job) {
    Consumer<byte[], ByteBuffer> consumer =
        job.connection()
            .clients()
            .consumer(
                job.consumerConfig(), new ByteArrayDeserializer(), new ByteBufferDeserializer());
    consumer.subscribe(List.of(job.topics().queries()));
    return consumer;
  }

  /** Real results, and enough of them that compression finds no repeats. */
  static byte[][] readyMade(Job job) {
    Databind databind = new Databind();
    byte[][] results = new byte[job.workload() == Workload.LONG ? 1 << 11 : 1 << 13][];
    long now = System.currentTimeMillis();
    Arrays.setAll(
        results,
        i ->
            databind.answer(
                EventWriter.toBytes(job.workload().query(1, 4L * (1_000_000 + i))),
                new Source(job.topics().queries(), 0, 1_000_000L + i, now + i / 300)));
    return results;
  }
}
