package dev.hideseek.tools.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaxRateSearchTest {
  private static final long UNBOUNDED = Integer.MAX_VALUE;

  @ParameterizedTest
  @ValueSource(longs = {30, 999, 1_000, 77_777})
  void endsWithinATenthBelowTheTrueLimit(long limit) {
    LoadReport best = MaxRateSearch.find(1_000, UNBOUNDED, holdsUpTo(limit, LoadReport.TOO_SLOW));
    assertThat(best.verdict()).isEqualTo(LoadReport.PASS);
    assertThat(best.targetThroughput()).isBetween((long) (limit / 1.1), limit);
  }

  @Test
  void noRunIsFasterThanTheBound() {
    LoadReport best = MaxRateSearch.find(1_000, 5_000, holdsUpTo(77_777, LoadReport.TOO_SLOW));
    assertThat(best.steps())
        .extracting(LoadReport.Step::targetThroughput)
        .containsExactly(1_000L, 2_000L, 4_000L, 5_000L);
    assertThat(best.findings())
        .last()
        .asString()
        .endsWith("5,000 a second, which is --max-throughput");
    assertThat(MaxRateSearch.find(1_000, 5_000, holdsUpTo(4_600, LoadReport.TOO_SLOW)).steps())
        .extracting(LoadReport.Step::targetThroughput)
        .containsExactly(1_000L, 2_000L, 4_000L, 5_000L, 4_500L, 4_750L);
  }

  @Test
  void aColdStartDoesNotCapTheSearch() {
    AtomicInteger runs = new AtomicInteger();
    LongFunction<LoadReport> coldAtFirst =
        rate -> holdsUpTo(runs.getAndIncrement() == 0 ? 0 : 4_000, LoadReport.TOO_SLOW).apply(rate);
    assertThat(MaxRateSearch.find(1_000, UNBOUNDED, coldAtFirst).targetThroughput())
        .isEqualTo(4_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {LoadReport.FAULT, LoadReport.INTERRUPTED})
  void aFaultOrAnInterruptionEndsTheSearch(String verdict) {
    LoadReport last = MaxRateSearch.find(1_000, UNBOUNDED, holdsUpTo(3_000, verdict));
    assertThat(last.verdict()).isEqualTo(verdict);
    assertThat(last.steps())
        .extracting(LoadReport.Step::verdict)
        .containsExactly("pass", "pass", verdict);
    assertThat(last.findings()).last().asString().endsWith("is 2,000 a second");
  }

  @Test
  void aLimitThatNothingHoldsEndsTheSearch() {
    assertThat(MaxRateSearch.find(1_000, UNBOUNDED, holdsUpTo(0, LoadReport.TOO_SLOW)).verdict())
        .isEqualTo(LoadReport.TOO_SLOW);
  }

  private static LongFunction<LoadReport> holdsUpTo(long limit, String above) {
    return rate -> Reports.of(rate, rate <= limit ? LoadReport.PASS : above, "text");
  }
}
