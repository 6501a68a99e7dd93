package dev.hideseek.benchmarks.peers;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** What one writes first: a fresh BFS, databind, default settings, a transaction for each poll. */
public final class PlainLoop {
  private PlainLoop() {}

  public static void main(String[] args) {
    Job job = Job.of(args);
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            job.address(),
            "group.id",
            job.group(),
            "transactional.id",
            job.group(),
            "isolation.level",
            "read_committed",
            "enable.auto.commit",
            false,
            "auto.offset.reset",
            "earliest");
    try (var consumer =
            new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        var producer =
            new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      consumer.subscribe(List.of(job.topics().queries()));
      while (true) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofSeconds(1));
        if (!records.isEmpty()) {
          producer.beginTransaction();
          for (ConsumerRecord<byte[], byte[]> record : records) {
            Databind.Question question = Databind.read(record.value());
            FreshSearch search =
                new FreshSearch(question.n(), question.k(), question.rules().teleportSeconds());
            byte[] result =
                Databind.write(
                    question,
                    search.time,
                    search.positions(question.wantsFullPath()),
                    Databind.source(record));
            var unused =
                producer.send(
                    new ProducerRecord<>(
                        job.topics().results(), null, record.key(), result, record.headers()));
          }
          producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
          producer.commitTransaction();
        }
      }
    }
  }
}
