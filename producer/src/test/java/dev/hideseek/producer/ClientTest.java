package dev.hideseek.producer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.consumer.Processor;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.Variant;
import dev.hideseek.schemas.WayCount;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.testkit.PipelineFixture;
import dev.hideseek.testkit.Wait;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;

class ClientTest extends PipelineFixture {
  @Test
  void clientsAndThreadsThatShareTheTopicsEachGetTheirOwnAnswers() {
    List<HideseekClient> clients =
        List.of(own(builder().maxInFlight(300).connect()), own(builder().connect()));
    List<CompletableFuture<Void>> threads =
        IntStream.range(0, 4)
            .mapToObj(
                thread ->
                    CompletableFuture.runAsync(
                        () -> {
                          List<Query> queries =
                              IntStream.range(0, 1_000)
                                  .mapToObj(k -> Query.of(thread, k).withId("same"))
                                  .toList();
                          List<CompletableFuture<Result>> answers =
                              queries.stream().map(clients.get(thread % 2)::ask).toList();
                          assertThat(
                                  answers.stream()
                                      .map(CompletableFuture::join)
                                      .map(
                                          result ->
                                              Query.of(result.n(), result.k()).withId(result.id()))
                                      .toList())
                              .isEqualTo(queries);
                        },
                        task -> new Thread(task).start()))
            .toList();
    startProcessor();
    assertThat(threads).allSatisfy(thread -> assertThat(thread).succeedsWithin(Wait.LIMIT));
  }

  @Test
  void theCountOfWaysAndAnEscapeReachTheCaller() {
    startProcessor();
    HideseekClient client = own(builder().connect());
    WayCount count = client.countWays(Query.of(0, 27_853)).join();
    assertThat(List.of(count.result().time(), count.ways())).containsExactly(23, 68);
    assertThat(client.ask(Query.of(1, 500_000, Variant.MOVING_TARGET)).join().caught()).isFalse();
  }

  @Test
  void noAnswerIsMissedOnAColdStartOrOnANewPartition() {
    startProcessor();
    for (int i = 0; i < 5; i++) {
      try (HideseekClient client = builder().connect()) {
        assertThat(client.ask(Query.of(5, 17)).join().path()).containsExactly(5, 4, 8, 16, 17);
      }
    }
    HideseekClient client = own(builder().connect());
    client.ask(Query.of(5, 17)).join();
    pipeline.addPartitions(topics.results(), 20);
    Wait.until(
        "an answer on a new partition",
        () ->
            client.ask(Query.of(100_000, 0)).join().time() == 100_000
                && pipeline.read(topics.results()).stream()
                    .anyMatch(result -> result.partition() >= 2));
  }

  @Test
  void aPublishedQueryIsNamedByItsResult() {
    Source place = own(builder().connect()).publish("key", Query.of(5, 17)).join();
    startProcessor();
    pipeline.awaitDrained();
    assertThat(pipeline.results()).extracting(Result::source).containsExactly(place);
  }

  @Test
  void keysAndHeadersComeBackOnTheResults() {
    startProcessor();
    HideseekClient client = own(builder().connect());
    Headers headers = new RecordHeaders().add("tenant", "acme".getBytes(UTF_8));
    client.publish("published", Query.of(1, 2), headers).join();
    assertThat(client.ask("asked", Query.of(5, 17), headers).join().time()).isEqualTo(4);
    pipeline.awaitDrained();
    assertThat(pipeline.read(topics.results()))
        .extracting(
            r -> new String(r.key(), UTF_8) + " " + EventHeaders.text(r.headers(), "tenant"))
        .containsExactlyInAnyOrder("published acme", "asked acme");
    assertThat(headers).as("the caller's headers").hasSize(1);
  }

  @Test
  void closingLeavesNoThreadBehind() {
    startProcessor();
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    List<Thread> readers;
    try (HideseekClient client = builder().connect()) {
      client.ask(Query.of(5, 17)).join();
      readers =
          Thread.getAllStackTraces().keySet().stream()
              .filter(t -> t.getName().equals("hideseek-client") && !before.contains(t))
              .toList();
    }
    assertThat(readers).hasSize(1).noneMatch(Thread::isAlive);
  }

  @Test
  void aDeadLetterFailsTheFutureWithItsCode() {
    pipeline.configure(topics.results(), "max.message.bytes", 1_000);
    startProcessor();
    CompletableFuture<Result> answer =
        own(builder().connect()).ask(Query.of(100_000, 0).withId("long"));
    assertThatThrownBy(answer::join)
        .cause()
        .isInstanceOfSatisfying(
            RejectedException.class,
            rejected ->
                assertThat(rejected.rejection())
                    .extracting(Rejection::id, Rejection::code)
                    .containsExactly("long", "undeliverable"));
  }

  @Test
  void aTimeoutFreesItsPlaceAndClosingCancelsTheRest() {
    HideseekClient client = builder().maxInFlight(1).connect();
    CompletableFuture<Result> first = client.ask(Query.of(5, 17), Duration.ofMillis(300));
    CompletableFuture<Result> second =
        client.ask(Query.of(5, 17), ChronoUnit.FOREVER.getDuration());
    assertThat(first).as("the second ask waited for the first").isDone();
    assertThatThrownBy(first::join).hasCauseInstanceOf(TimeoutException.class);
    client.close();
    assertThat(second).isCancelled();
    assertThatThrownBy(() -> client.publish(Query.of(5, 17)))
        .isInstanceOf(IllegalStateException.class);
  }

  private void startProcessor() {
    own(Processor.builder(processorProperties()).topics(topics).group(pipeline.group()).start());
  }

  private HideseekClient.Builder builder() {
    return HideseekClient.builder(pipeline.properties()).topics(topics).timeout(Wait.LIMIT);
  }
}
