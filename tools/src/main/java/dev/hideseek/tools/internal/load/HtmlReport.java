package dev.hideseek.tools.internal.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** A load report as one page that opens offline. */
public final class HtmlReport {
  private HtmlReport() {}

  public static String render(LoadReport report) throws IOException {
    String page;
    try (InputStream template =
        requireNonNull(HtmlReport.class.getResourceAsStream("report.html"))) {
      page = new String(template.readAllBytes(), UTF_8);
    }
    return page.replace("{{verdict}}", report.verdict())
        .replace("{{body}}", figures(report) + charts(report) + steps(report));
  }

  private static String figures(LoadReport report) {
    LoadReport.Latency latency = report.latencyMillis();
    String rate =
        report.targetThroughput() < 0
            ? "no rate limit"
            : count(report.targetThroughput()) + " queries a second";
    return "<p>Workload "
        + report.workload()
        + ", "
        + rate
        + ", "
        + (report.keys() == 0 ? "no" : count(report.keys()))
        + " keys, seed "
        + report.seed()
        + ".</p>\n"
        + report.findings().stream()
            .map(finding -> "<p class=\"finding\">" + escape(finding) + "</p>\n")
            .collect(joining())
        + "<dl>"
        + figure("answers a second", count(Math.round(report.throughput())))
        + figure("p50", millis(latency.p50()))
        + figure("p99", millis(latency.p99()))
        + figure("p99.9", millis(latency.p999()))
        + figure("max", millis(latency.max()))
        + "</dl>\n<dl>"
        + figure("sent", count(report.sent()))
        + figure("answered", count(report.answered()))
        + figure("unsent", count(report.unsent()))
        + figure("lost", count(report.lost()))
        + figure("duplicates", count(report.duplicates()))
        + figure("wrong", count(report.wrong()))
        + "</dl>\n";
  }

  private static String charts(LoadReport report) {
    List<LoadReport.Second> all = report.seconds();
    List<LoadReport.Second> answering =
        all.stream().filter(second -> second.answered() > 0).toList();
    SvgChart throughput =
        new SvgChart(
            List.of(
                line("sent", all, second -> (double) second.sent()),
                line("answered", all, second -> (double) second.answered())));
    SvgChart latency =
        new SvgChart(
            List.of(
                line("p50", answering, second -> second.latencyMillis().p50()),
                line("p99", answering, second -> second.latencyMillis().p99()),
                line("max", answering, second -> second.latencyMillis().max())));
    SvgChart percentiles =
        new SvgChart(
            List.of(
                new SvgChart.Line(
                    "",
                    report.percentiles().stream()
                        .map(
                            point ->
                                new SvgChart.Point(
                                    Math.log10(100 / (100 - point.percentile())), point.millis()))
                        .toList())));
    return throughput.render("Queries a second", second -> second + " s", report.warmupSeconds())
        + latency.render(
            "Latency over time, in ms", second -> second + " s", report.warmupSeconds())
        + percentiles.render(
            "Latency by percentile, in ms",
            nines ->
                List.of("0", "90", "99", "99." + "9".repeat(Math.max(0, nines - 2)))
                        .get(Math.min(nines, 3))
                    + "%",
            0);
  }

  private static String steps(LoadReport report) {
    return report.steps().isEmpty()
        ? ""
        : report.steps().stream()
            .map(
                step ->
                    "<tr><td>"
                        + count(step.targetThroughput())
                        + "<td>"
                        + millis(step.p99Millis())
                        + "<td>"
                        + step.verdict())
            .collect(
                joining(
                    "\n",
                    "<h2>Search for the highest rate</h2>\n<table><tr><th>queries a second<th>p99<th>verdict\n",
                    "</table>\n"));
  }

  private static SvgChart.Line line(
      String name, List<LoadReport.Second> seconds, ToDoubleFunction<LoadReport.Second> value) {
    return new SvgChart.Line(
        name,
        seconds.stream()
            .map(second -> new SvgChart.Point(second.second(), value.applyAsDouble(second)))
            .toList());
  }

  private static String figure(String name, String value) {
    return "<div><dt>" + name + "<dd>" + value + "</div>";
  }

  private static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  private static String millis(double millis) {
    return String.format(Locale.ROOT, "%,.1f ms", millis);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
