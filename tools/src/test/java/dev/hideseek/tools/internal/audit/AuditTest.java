package dev.hideseek.tools.internal.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.EventWriter;
import dev.hideseek.testkit.Wait;
import dev.hideseek.tools.internal.ToolFixture;
import dev.hideseek.tools.internal.load.LoadPlan;
import dev.hideseek.tools.internal.load.LoadReport;
import dev.hideseek.tools.internal.load.LoadTest;
import dev.hideseek.tools.internal.load.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class AuditTest extends ToolFixture {
  @Override
  protected int partitions() {
    return 1;
  }

  @Test
  void aCleanPipelinePassesWithItsPendingQueries() {
    pipeline.send(
        GOOD, "bad", "{\"id\":7,\"n\":1,\"k\":99,\"variant\":13549,\"pathFormat\":\"none\"}");
    drain();
    pipeline.send(GOOD);
    assertThat(audit()).isEqualTo(new AuditReport(4, 2, 1, 1, 0, 0, 0, 0, 0, List.of()));
  }

  @Test
  void countsCatchesAndEscapesPass() {
    pipeline.send(
        "{\"n\":5,\"k\":17,\"variant\":12851}",
        "{\"n\":250000,\"k\":499999,\"variant\":17071}",
        "{\"n\":1,\"k\":500000,\"variant\":17071}");
    drain();
    assertThat(audit())
        .extracting(AuditReport::results, AuditReport::wrong)
        .containsExactly(3L, 0L);
  }

  @Test
  void plantedFaultsOfEachKindAreFound() {
    pipeline.send(GOOD, GOOD, GOOD, GOOD, GOOD, GOOD);
    List<Integer> right = List.of(5, 4, 8, 16, 17);
    plant(0, 17, right);
    plant(0, 17, right);
    plant(1, 17, List.of(5, 10, 9, 18, 17));
    plant(2, 16, List.of(5, 4, 8, 16));
    pipeline.send(
        List.of(
            new ProducerRecord<>(topics.results(), "junk".getBytes(UTF_8)),
            new ProducerRecord<>(
                topics.deadLetters(),
                0,
                new byte[0],
                new byte[0],
                List.of(
                    EventHeaders.of(EventHeaders.ERROR_CODE, "empty"),
                    EventHeaders.of(EventHeaders.ERROR_TOPIC, topics.queries()),
                    EventHeaders.of(EventHeaders.ERROR_PARTITION, 0),
                    EventHeaders.of(EventHeaders.ERROR_OFFSET, 3)))));
    plant(5, 17, right);
    commit(6);
    AuditReport report = audit();
    assertThat(List.of(report.missing(), report.duplicates(), report.wrong()))
        .containsExactly(1L, 1L, 4L);
    assertThat(String.join("\n", report.offenders()))
        .contains(
            "offset 4 has no outcome",
            "offset 0 again",
            "canonical",
            "does not answer the query at offset 2",
            "rejects a valid query");
  }

  @Test
  void retentionExcusesWhatItRemovedAndNoMore() {
    pipeline.send(GOOD, GOOD, GOOD, GOOD, GOOD);
    IntStream.of(0, 1, 2, 4).forEach(offset -> plant(offset, 17, List.of(5, 4, 8, 16, 17)));
    commit(5);
    pipeline.deleteBefore(topics.results(), 0, 2);
    assertThat(audit())
        .extracting(AuditReport::expired, AuditReport::missing)
        .containsExactly(2L, 1L);
    pipeline.deleteBefore(topics.queries(), 0, 4);
    assertThat(audit())
        .extracting(AuditReport::orphans, AuditReport::foundFaults)
        .containsExactly(1L, false);
  }

  @Test
  void theCountsAddUpWhileTheProcessorRuns() throws Exception {
    startProcessor();
    LoadPlan plan = LoadPlan.constantRate(Workload.COMPACT, 5_000, Duration.ofSeconds(3));
    CompletableFuture<LoadReport> traffic =
        CompletableFuture.supplyAsync(
            () -> new LoadTest(connection(Wait.LIMIT), topics, plan).run());
    Wait.until("a first commit", () -> pipeline.committed() > 0);
    do {
      AuditReport report = audit();
      assertThat(report.offenders()).isEmpty();
      assertThat(report.results() + report.deadLetters() + report.pending())
          .isEqualTo(report.queries());
    } while (!traffic.isDone());
  }

  private void plant(long offset, int k, List<Integer> path) {
    Result result =
        new Result(
            null,
            5,
            k,
            "standard",
            path.size() - 1,
            path,
            null,
            new Source(topics.queries(), 0, offset, 0));
    pipeline.send(List.of(new ProducerRecord<>(topics.results(), EventWriter.toBytes(result))));
  }

  private void commit(long offset) {
    Wait.forAnswer(
        pipeline
            .admin()
            .alterConsumerGroupOffsets(
                pipeline.group(),
                Map.of(new TopicPartition(topics.queries(), 0), new OffsetAndMetadata(offset)))
            .all());
  }

  private AuditReport audit() {
    return new Audit(connection(Wait.LIMIT), topics, pipeline.group()).run((done, total) -> {});
  }
}
