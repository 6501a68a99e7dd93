package dev.hideseek.cli;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.consumer.Processor;
import dev.hideseek.schemas.Topics;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.SharedBroker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A fresh pipeline on the shared broker for each test, with a processor in this JVM on demand. */
abstract class PipelineFixture {
  static final String GOOD = "{\"n\":5,\"k\":17}";

  Pipeline pipeline;
  Topics topics;
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  int partitions() {
    return 2;
  }

  @BeforeEach
  void createTopics() throws IOException {
    pipeline = own(new Pipeline(SharedBroker.address(), partitions()));
    topics = pipeline.topics();
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  Processor startProcessor() {
    Map<String, Object> properties = pipeline.properties();
    properties.putAll(Map.of("fetch.max.wait.ms", 50, "metadata.max.age.ms", 300));
    return own(
        Processor.builder(properties)
            .topics(topics)
            .group(pipeline.group())
            .threads(1)
            .replyTopics(Pattern.compile(".*\\.replies"))
            .start());
  }

  void drain() {
    try (Processor processor = startProcessor()) {
      pipeline.awaitDrained();
    }
  }

  Connection connection(Duration timeout) {
    return new Connection(pipeline.properties(), timeout);
  }
}
