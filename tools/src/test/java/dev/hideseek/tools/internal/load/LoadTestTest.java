package dev.hideseek.tools.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.QuerySerde;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.internal.EventWriter;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.ToolFixture;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.junit.jupiter.api.Test;

class LoadTestTest extends ToolFixture {
  @Test
  void twoRunsShareTheTopicsAndEachCountsItsOwn() {
    startProcessor();
    CompletableFuture<LoadReport> other =
        CompletableFuture.supplyAsync(
            () -> run(plan(Workload.LONG, LoadPlan.NO_LIMIT, 40, null), Wait.LIMIT));
    LoadReport report = run(plan(Workload.COMPACT, LoadPlan.NO_LIMIT, 3_000, null), Wait.LIMIT);
    assertThat(List.of(report, other.join()))
        .extracting(LoadReport::verdict, LoadReport::sent, LoadReport::answered)
        .containsExactly(tuple("pass", 3_000L, 3_000L), tuple("pass", 40L, 40L));
    assertThat(
            pipeline.read(topics.queries()).stream()
                .map(query -> new String(query.key(), UTF_8))
                .distinct())
        .hasSize(3);
  }

  @Test
  void plantedFaultsOfEachKindAreCounted() {
    CompletableFuture<LoadReport> running =
        CompletableFuture.supplyAsync(
            () -> run(plan(Workload.SHORT, 1_000, 5, null), Duration.ofSeconds(5)));
    Wait.until(
        "the queries", () -> pipeline.end(topics.queries(), IsolationLevel.READ_COMMITTED) == 5);
    List<ConsumerRecord<byte[], byte[]>> queries = pipeline.read(topics.queries());
    pipeline.send(
        List.of(
            answer(queries.get(0), 0),
            answer(queries.get(1), 0),
            answer(queries.get(1), 0),
            answer(queries.get(2), 1),
            new ProducerRecord<>(
                topics.deadLetters(), 0, new byte[0], new byte[0], queries.get(3).headers())));
    assertThat(running.join())
        .extracting(
            LoadReport::verdict,
            LoadReport::answered,
            LoadReport::lost,
            LoadReport::duplicates,
            LoadReport::wrong)
        .containsExactly("fault", 4L, 1L, 1L, 2L);
  }

  @Test
  void sendsThatFailAreAFault() {
    pipeline.configure(topics.queries(), "max.message.bytes", 100);
    assertThat(run(plan(Workload.SHORT, 100, 50, null), Duration.ofSeconds(5)))
        .extracting(LoadReport::verdict, LoadReport::sent, LoadReport::unsent)
        .containsExactly("fault", 0L, 50L);
  }

  @Test
  void aMissedLimitAndAnImpossibleRateAreToldApart() {
    startProcessor();
    assertThat(run(plan(Workload.SHORT, 1, 1, Duration.ZERO), Wait.LIMIT).verdict())
        .isEqualTo("too-slow");
    LoadPlan impossible =
        new LoadPlan(
            Workload.COMPACT,
            2_000_000_000,
            Duration.ofMillis(100),
            null,
            Duration.ZERO,
            0,
            1,
            Duration.ZERO);
    assertThat(run(impossible, Wait.LIMIT).verdict()).isEqualTo("generator-limited");
  }

  private ProducerRecord<byte[], byte[]> answer(ConsumerRecord<byte[], byte[]> record, int error) {
    Query query = new QuerySerde().deserializer().deserialize(record.topic(), record.value());
    Result right =
        RouteFinder.of(Search.BFS)
            .solve(query.n(), query.k(), query.variant())
            .toResult(query, null);
    Result given =
        new Result(
            null,
            right.n(),
            right.k(),
            right.variant(),
            right.time() + error,
            right.path(),
            null,
            null);
    return new ProducerRecord<>(
        topics.results(), 0, record.key(), EventWriter.toBytes(given), record.headers());
  }

  private static LoadPlan plan(Workload workload, long rate, int records, Duration maxP99) {
    return new LoadPlan(workload, rate, Duration.ZERO, records, Duration.ZERO, 3, 1, maxP99);
  }

  private LoadReport run(LoadPlan plan, Duration timeout) {
    return new LoadTest(connection(timeout), topics, plan, second -> {}).run();
  }
}
