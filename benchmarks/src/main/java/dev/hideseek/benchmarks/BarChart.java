package dev.hideseek.benchmarks;

import java.util.Map;

/** The throughput table as SVG. Each workload has its own scale. */
final class BarChart {
  private static final int ROW = 18;
  private static final int LEFT = 220;
  private static final int LONGEST_BAR = 440;

  private BarChart() {}

  static String render(Map<String, Figures> rates, String highlighted) {
    StringBuilder body =
        new StringBuilder(
            "<text x='10' y='22' font-weight='bold'>Queries a second, one thread, exactly once</text>\n");
    int y = 40;
    for (var workload : rates.entrySet()) {
      double highest =
          workload.getValue().all().values().stream()
              .mapToDouble(Samples::median)
              .max()
              .orElseThrow();
      body.append(
          "<text x='10' y='%d' font-weight='bold'>%s</text>\n"
              .formatted(y + 12, workload.getKey()));
      for (var rate : workload.getValue().all().entrySet()) {
        long width = Math.max(1, Math.round(LONGEST_BAR * rate.getValue().median() / highest));
        body.append(
            "<text x='%d' y='%d' text-anchor='end'>%s</text><rect x='%d' y='%d' width='%d' height='14' fill='%s'/><text x='%d' y='%d'>%s</text>\n"
                .formatted(
                    LEFT - 6,
                    y + 12,
                    rate.getKey(),
                    LEFT,
                    y,
                    width,
                    rate.getKey().equals(highlighted) ? "#0969da" : "#afb8c1",
                    LEFT + width + 6,
                    y + 12,
                    Samples.format(rate.getValue().median())));
        y += ROW;
      }
      y += ROW;
    }
    return "<svg xmlns='http://www.w3.org/2000/svg' width='730' height='%d' font-family='sans-serif' font-size='12'>\n<rect width='100%%' height='100%%' fill='#fff'/>\n%s</svg>\n"
        .formatted(y, body);
  }
}
