package dev.hideseek.loop.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.loop.internal.Fixtures;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerConfigTest {
  @ParameterizedTest
  @CsvSource({
    // output partitions, the user's delivery.timeout.ms; then linger.ms
    "5, , 125",
    "600, , 300",
    "5000, , 500",
    "5000, 7200, 200",
    "5, 7000, 0"
  })
  void theLingerGrowsWithThePartitionsAndFitsTheTimeouts(
      int partitions, Integer delivery, long linger) {
    WorkerConfig config =
        new WorkerConfig(
            Fixtures.config(
                delivery == null ? Map.of() : Map.of("delivery.timeout.ms", delivery), null),
            "name",
            1);
    assertThat(config.producerConfig(0, config.bufferSizes(partitions, 1 << 20), Map.of()))
        .containsEntry("linger.ms", linger);
  }

  @ParameterizedTest
  @CsvSource({
    "max.request.size, 100000, raise max.request.size",
    "max.request.size, 2000000000, raise the heap size",
    "buffer.memory, 4000000, raise buffer.memory",
    "linger.ms, 5, raise the heap size"
  })
  void theAdviceForLargerRecordsNamesTheLimitThatApplies(
      String property, int value, String advice) {
    WorkerConfig config = new WorkerConfig(Fixtures.config(Map.of(property, value), null), "a", 1);
    assertThat(config.adviceForLargerRecords()).startsWith(advice);
  }

  @ParameterizedTest
  @CsvSource({"0, g-eu-0", "1, g-eu-0-b", "25, g-eu-0-z", "26, g-eu-0-ba"})
  void theTransactionalIdsStayAsEarlierReleasesMadeThem(int number, String id) {
    assertThat(new WorkerConfig(Fixtures.config(Map.of(), null), "eu-0", 1).transactionalId(number))
        .isEqualTo(id);
  }
}
