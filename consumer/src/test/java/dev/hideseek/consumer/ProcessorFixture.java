package dev.hideseek.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.schemas.Topics;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.SharedBroker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A fresh pipeline for each test, and the processors that the test starts on it. */
abstract class ProcessorFixture {
  static final String GOOD = "{\"n\":5,\"k\":17}";

  private final List<Processor> started = new ArrayList<>();
  Pipeline pipeline;
  Topics topics;

  String address() throws IOException {
    return SharedBroker.address();
  }

  @BeforeEach
  void createTopics() throws IOException {
    pipeline = new Pipeline(address(), 2);
    topics = pipeline.topics();
  }

  @AfterEach
  void stopProcessors() {
    started.forEach(Processor::close);
    pipeline.close();
  }

  Processor.Builder builder(Map<String, ?> extra) {
    Map<String, Object> properties = pipeline.properties();
    properties.putAll(
        Map.of("heartbeat.interval.ms", 100, "metadata.max.age.ms", 300, "fetch.max.wait.ms", 50));
    properties.putAll(extra);
    return Processor.builder(properties).topics(topics).group(pipeline.group()).threads(1);
  }

  Processor start() {
    return start(builder(Map.of()));
  }

  Processor start(Processor.Builder builder) {
    Processor processor = builder.start();
    started.add(processor);
    return processor;
  }

  /** Sends queries with the ids from {@code first} on, under seven keys. */
  void sendNumbered(int first, int count) {
    pipeline.send(
        IntStream.range(first, first + count)
            .mapToObj(id -> pipeline.query("key" + id % 7, "{\"id\":" + id + ",\"n\":5,\"k\":17}"))
            .toList());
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

  List<String> deadLetterCodes() {
    return pipeline.deadLetters().stream()
        .map(letter -> Pipeline.header(letter, "hideseek.error.code"))
        .toList();
  }
}
