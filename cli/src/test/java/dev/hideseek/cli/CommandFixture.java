package dev.hideseek.cli;

import dev.hideseek.consumer.Processor;
import dev.hideseek.testkit.PipelineFixture;
import java.util.regex.Pattern;

/** A fresh pipeline for each test, with a processor in this JVM on demand. */
abstract class CommandFixture extends PipelineFixture {
  Processor startProcessor() {
    return own(
        Processor.builder(processorProperties())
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
}
