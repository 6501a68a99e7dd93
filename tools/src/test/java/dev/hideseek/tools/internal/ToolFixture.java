package dev.hideseek.tools.internal;

import dev.hideseek.consumer.Processor;
import dev.hideseek.testkit.PipelineFixture;

/** A fresh pipeline for each test, with a processor in this JVM on demand. */
public abstract class ToolFixture extends PipelineFixture {
  protected Processor startProcessor() {
    return own(
        Processor.builder(processorProperties())
            .topics(topics)
            .group(pipeline.group())
            .threads(1)
            .start());
  }

  protected void drain() {
    try (Processor processor = startProcessor()) {
      pipeline.awaitDrained();
    }
  }
}
