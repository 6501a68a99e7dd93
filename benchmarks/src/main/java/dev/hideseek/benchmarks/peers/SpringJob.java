package dev.hideseek.benchmarks.peers;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.kafka.core.DefaultKafkaConsumerFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.BatchMessageListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.KafkaMessageListenerContainer;
import org.springframework.kafka.transaction.KafkaTransactionManager;

/** Spring Kafka's transactional batch listener. */
public final class SpringJob {
  private SpringJob() {}

  public static void main(String[] args) {
    Job job = Job.of(args);
    var producers =
        new DefaultKafkaProducerFactory<>(
            job.producerConfig(), new ByteArraySerializer(), new ByteArraySerializer());
    KafkaTemplate<byte[], byte[]> template = new KafkaTemplate<>(producers);
    template.setMicrometerEnabled(false);
    Databind databind = new Databind();
    ContainerProperties listening = new ContainerProperties(job.topics().queries());
    listening.setKafkaAwareTransactionManager(new KafkaTransactionManager<>(producers));
    listening.setMessageListener(
        (BatchMessageListener<byte[], byte[]>)
            records -> {
              for (ConsumerRecord<byte[], byte[]> record : records) {
                var unused =
                    template.send(
                        new ProducerRecord<>(
                            job.topics().results(),
                            null,
                            record.key(),
                            databind.answer(record.value(), Databind.source(record)),
                            record.headers()));
              }
            });
    Map<String, Object> config = job.consumerConfig();
    config.put("max.poll.records", Job.FRAMEWORK_POLL);
    new KafkaMessageListenerContainer<>(
            new DefaultKafkaConsumerFactory<>(
                config, new ByteArrayDeserializer(), new ByteArrayDeserializer()),
            listening)
        .start();
  }
}
