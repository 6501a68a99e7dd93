package dev.hideseek.tools.internal.deadletters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.testkit.KafkaProxy;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.ToolFixture;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;

class ReplayTest extends ToolFixture {
  private final List<String> warnings = new ArrayList<>();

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

  @Test
  void neverSilentWhenItMayRepeatItself() {
    plantDeadLetter(0, "undeliverable", GOOD);
    replay();
    warnings.clear();
    plantDeadLetter(1, "undeliverable", GOOD);
    assertThat(replay().replayed()).isOne();
    assertThat(warnings).isEmpty();

    // The group's offsets are there to delete only once the transaction's marker is.
    Wait.forAnswer(
        pipeline
            .admin()
            .listConsumerGroupOffsets(
                replayGroup(), new ListConsumerGroupOffsetsOptions().requireStable(true))
            .all());
    Wait.forAnswer(pipeline.admin().deleteConsumerGroups(List.of(replayGroup())).all());
    assertThat(replay().replayed()).isEqualTo(2);
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains(replayGroup(), "expired", "sent again");
  }

  @Test
  void neverSilentWhenAnotherReplayTakesOver() throws IOException {
    plantDeadLetter(0, "undeliverable", GOOD);
    KafkaProxy proxy = proxy();
    proxy.beforeRequest(KafkaProxy.api(ApiKeys.END_TXN), () -> replayOver(connection(Wait.LIMIT)));
    assertThatThrownBy(
            () ->
                replayOver(
                    new Connection(Map.of("bootstrap.servers", proxy.address()), Wait.LIMIT)))
        .hasMessageStartingWith("another replay of the group " + replayGroup() + " took over");
    assertThat(pipeline.read(topics.queries())).hasSize(1);
  }

  @Test
  void whatTheFirstReleasesReplaySkippedIsSentOnceAndWhatItSentIsNot() throws IOException {
    String countWays = "{\"n\":5,\"k\":17,\"variant\":12851}";
    for (int offset = 0; offset < 6; offset += 2) {
      plantDeadLetter(offset, "undeliverable", GOOD);
      plantDeadLetter(offset + 1, "unknown-variant", countWays);
    }
    commit(replayGroup(), topics.deadLetters(), 4);
    KafkaProxy proxy = proxy();
    // With one letter to a transaction, this replay is cut off after the second, and another goes
    // on.
    AtomicInteger commits = new AtomicInteger();
    proxy.beforeRequest(
        KafkaProxy.api(ApiKeys.END_TXN).and(request -> commits.incrementAndGet() == 3),
        () -> replayOver(connection(Wait.LIMIT)));
    assertThatThrownBy(
            () ->
                replayOver(
                    new Connection(
                        Map.of("bootstrap.servers", proxy.address(), "max.poll.records", 1),
                        Wait.LIMIT)))
        .hasMessageContaining("took over");
    assertThat(replay().replayed()).isZero();
    assertThat(pipeline.read(topics.queries()))
        .map(query -> new String(query.value(), UTF_8))
        .containsExactlyInAnyOrder(countWays, countWays, GOOD, countWays);
  }

  private String replayGroup() {
    return pipeline.group() + "-replay";
  }

  private Replay.Counts replayOver(Connection connection) {
    return new Replay(connection, topics, pipeline.group(), warnings::add).run();
  }

  /** A commit returns before its markers are written, so this first reads past them. */
  private Replay.Counts replay() {
    topics.all().forEach(pipeline::read);
    Replay.Counts counts = replayOver(connection(Wait.LIMIT));
    pipeline.read(topics.queries());
    return counts;
  }
}
