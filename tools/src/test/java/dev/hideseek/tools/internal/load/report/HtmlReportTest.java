package dev.hideseek.tools.internal.load.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.tools.internal.load.LoadReport;
import dev.hideseek.tools.internal.load.Reports;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HtmlReportTest {
  private static final String MARKUP = "\"><script>{{x}}";

  @Test
  void allTextStaysText() throws IOException {
    LoadReport report = Reports.of(1, MARKUP, MARKUP);
    assertThat(HtmlReport.render(report, Baseline.of(report)))
        .contains("&quot;&gt;&lt;script&gt;{{x}}")
        .doesNotContain("<script", "NaN", "Infinity");
  }

  @Test
  void aReportOfTheFirstReleaseIsABaseline() throws IOException {
    Baseline baseline;
    try (InputStream json = getClass().getResourceAsStream("/load/report-0.1.0.json")) {
      baseline = Baseline.read(json);
    }
    LoadReport report = Reports.of(1_000, LoadReport.PASS, "short");
    assertThat(Comparison.of(baseline, Baseline.of(report)).rows())
        .contains(
            List.of("answers a second", "504", "1,008", "+100%"),
            List.of("p99", "70.0 ms", "35.0 ms", "-50%"),
            List.of("target rate", "500", "1,000", "differs"),
            List.of("workload", "short", "short", ""),
            List.of("version", "not recorded", "short", ""));
    assertThat(HtmlReport.render(report, baseline))
        .contains("<td>70.0 ms<td>35.0 ms", "<span class=\"key reference\">baseline</span>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{}", "{\"verdict\":\"pass\"}", "<!doctype html>"})
  void otherFilesAreNoBaseline(String text) throws IOException {
    assertThat(Baseline.read(new ByteArrayInputStream(text.getBytes(UTF_8)))).isNull();
  }

  @Test
  void aSecondWithNoAnswerLeavesAGapInALine() {
    List<Chart.Point> points =
        List.of(
            new Chart.Point(0, 1),
            new Chart.Point(1, 10),
            new Chart.Point(2, 0),
            new Chart.Point(4, 100));
    Chart chart = Chart.ofLatencies("", Axis::seconds, 0, List.of(new Chart.Line("", "", points)));
    assertThat(chart.paths().get(0).line()).isEqualTo("M0.00 100.00h0L25.00 50.00M100.00 0.00h0");
  }
}
