package dev.hideseek.tools.internal.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaxRateSearchTest {
  @ParameterizedTest
  @ValueSource(longs = {30, 999, 1_000, 77_777})
  void endsWithinATenthBelowTheTrueLimit(long limit) {
    LoadReport best =
        MaxRateSearch.find(
            1_000, rate -> report(rate, rate <= limit ? LoadReport.PASS : LoadReport.TOO_SLOW));
    assertThat(best.verdict()).isEqualTo(LoadReport.PASS);
    assertThat(best.targetThroughput()).isBetween((long) (limit / 1.1), limit);
  }

  @Test
  void aColdStartDoesNotCapTheSearch() {
    AtomicInteger runs = new AtomicInteger();
    LoadReport best =
        MaxRateSearch.find(
            1_000,
            rate ->
                report(
                    rate,
                    runs.getAndIncrement() > 0 && rate <= 4_000
                        ? LoadReport.PASS
                        : LoadReport.TOO_SLOW));
    assertThat(best.targetThroughput()).isEqualTo(4_000);
  }

  @Test
  void aFaultEndsTheSearchAndSoDoesALimitThatNothingHolds() {
    assertThat(
            MaxRateSearch.find(
                    1_000, rate -> report(rate, rate < 4_000 ? LoadReport.PASS : LoadReport.FAULT))
                .steps())
        .extracting(LoadReport.Step::verdict)
        .containsExactly("pass", "pass", "fault");
    assertThat(MaxRateSearch.find(1_000, rate -> report(rate, LoadReport.TOO_SLOW)).verdict())
        .isEqualTo(LoadReport.TOO_SLOW);
  }

  @Test
  void thePageKeepsAFindingAsText() throws IOException {
    assertThat(HtmlReport.render(report(1, LoadReport.FAULT)))
        .contains("&lt;script&gt;")
        .doesNotContain("<script", "NaN", "{{");
  }

  private static LoadReport report(long rate, String verdict) {
    return new LoadReport(
        verdict,
        "short",
        1,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        0,
        rate,
        0,
        new LoadReport.Latency(0, 0, 0, 0),
        List.of("<script>"),
        List.of(),
        List.of(),
        List.of());
  }
}
