package dev.hideseek.consumer;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.PipelineFixture;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A fresh pipeline for each test, and the processors that the test starts on it. */
abstract class ProcessorFixture extends PipelineFixture {
  Processor.Builder builder(Map<String, ?> extra) {
    Map<String, Object> properties = processorProperties();
    properties.putAll(extra);
    return Processor.builder(properties).topics(topics).group(pipeline.group()).threads(1);
  }

  Processor start() {
    return start(builder(Map.of()));
  }

  Processor start(Processor.Builder builder) {
    return own(builder.start());
  }

  /** Sends queries with the ids from {@code first} on, under seven keys. */
  void sendNumbered(int first, int count) {
    pipeline.send(IntStream.range(first, first + count).mapToObj(this::numbered).toList());
  }

  ProducerRecord<byte[], byte[]> numbered(int id) {
    return pipeline.query("key" + id % 7, "{\"id\":" + id + ",\"n\":5,\"k\":17}");
  }

  void assertOrderedByKey() {
    assertThat(
            pipeline.results().stream()
                .map(result -> Integer.valueOf(result.id()))
                .collect(groupingBy(id -> id % 7))
                .values())
        .allSatisfy(ids -> assertThat(ids).isSorted());
  }

  void assertEachAnsweredOnce(int count) {
    pipeline.awaitDrained();
    assertThat(
            pipeline.results().stream()
                .map(result -> Integer.valueOf(result.id()))
                .sorted()
                .toList())
        .isEqualTo(IntStream.range(0, count).boxed().toList());
  }

  /** Returns one of the Kafka clients' metrics, summed over them. */
  static double total(Processor processor, String name) {
    return processor.clientMetrics().entrySet().stream()
        .filter(metric -> metric.getKey().name().equals(name))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }

  List<String> deadLetterCodes() {
    return pipeline.deadLetters().stream()
        .map(letter -> Pipeline.header(letter, "hideseek.error.code"))
        .toList();
  }
}
