package dev.hideseek.tools.internal.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.ToolFixture;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class ReplayTest extends ToolFixture {
  @Test
  void eachDeadLetterThatIsNowValidIsReplayedOnceWithoutItsErrorHeaders() {
    pipeline.configure(topics.results(), "max.message.bytes", 1_000);
    pipeline.configure(topics.deadLetters(), "max.message.bytes", 1_000);
    String longPath = "{\"n\":1000,\"k\":0}";
    ProducerRecord<byte[], byte[]> traced = pipeline.query("key", longPath);
    traced.headers().add(EventHeaders.of("traceparent", "t"));
    pipeline.send(
        List.of(
            traced,
            pipeline.query(null, "bad"),
            pipeline.query(null, longPath + " ".repeat(2_000))));
    drain();
    assertThat(replay()).isEqualTo(new Replay.Counts(1, 1, 1, 0));
    assertThat(replay()).isEqualTo(new Replay.Counts(0, 0, 0, 0));

    drain();
    assertThat(pipeline.deadLetters())
        .hasSize(4)
        .last()
        .satisfies(again -> assertThat(again.headers()).hasSize(1 + 5));
    pipeline.configure(topics.results(), "max.message.bytes", 100_000);
    assertThat(replay()).isEqualTo(new Replay.Counts(1, 0, 0, 0));
    drain();
    assertThat(pipeline.read(topics.results()))
        .singleElement()
        .satisfies(
            result -> {
              assertThat(result.key()).isEqualTo(traced.key());
              assertThat(result.headers()).containsExactly(EventHeaders.of("traceparent", "t"));
            });
  }

  @Test
  void anotherPipelinesDeadLettersAreLeftToIt() {
    ProducerRecord<byte[], byte[]> letter =
        new ProducerRecord<>(topics.deadLetters(), GOOD.getBytes(UTF_8));
    letter.headers().add(EventHeaders.of("hideseek.error.topic", "other.queries"));
    pipeline.send(List.of(letter));
    assertThat(replay()).isEqualTo(new Replay.Counts(0, 0, 0, 1));
    assertThat(pipeline.read(topics.queries())).isEmpty();
  }

  /** A commit returns before its markers are written, so this first reads past them. */
  private Replay.Counts replay() {
    topics.all().forEach(pipeline::read);
    Replay.Counts counts = new Replay(connection(Wait.LIMIT), topics, pipeline.group()).run();
    pipeline.read(topics.queries());
    return counts;
  }
}
