package dev.hideseek.tools.internal.load;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;

/** A line chart as SVG text, which needs no script and no network. */
final class SvgChart {
  record Point(double x, double y) {}

  record Line(String name, List<Point> points) {}

  private static final int WIDTH = 860;
  private static final int HEIGHT = 230;
  private static final int LEFT = 70;
  private static final int RIGHT = WIDTH - 30;
  private static final int TOP = 30;
  private static final int BOTTOM = HEIGHT - 28;

  private final StringBuilder svg = new StringBuilder();
  private final List<Line> lines;
  private final double maxX;
  private final double stepY;
  private final double maxY;

  SvgChart(List<Line> lines) {
    this.lines = lines;
    List<Point> all = lines.stream().flatMap(line -> line.points.stream()).toList();
    maxX = Math.max(1, all.stream().mapToDouble(Point::x).max().orElse(1));
    double highest = Math.max(1, all.stream().mapToDouble(Point::y).max().orElse(1));
    stepY = roundStep(highest / 4);
    maxY = stepY * Math.ceil(highest / stepY);
  }

  /** Labels the x axis at whole numbers, and shades it up to {@code warmup}. */
  String render(String title, IntFunction<String> xLabel, double warmup) {
    add(
        "<h2>%s</h2>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">",
        title, WIDTH, HEIGHT, title);
    if (warmup > 0) {
      add(
          "<rect class=\"warmup\" x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\"/><text x=\"%d\" y=\"%d\">warm-up</text>",
          LEFT, TOP, x(Math.min(warmup, maxX)) - LEFT, BOTTOM - TOP, LEFT, TOP - 8);
    }
    for (int tick = 0; tick * stepY <= maxY * 1.001; tick++) {
      double value = tick * stepY;
      add(
          "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>",
          LEFT,
          y(value),
          RIGHT,
          LEFT - 8,
          y(value) + 4,
          String.format(Locale.ROOT, stepY < 1 ? "%.1f" : "%,.0f", value));
    }
    for (int tick = 0; tick <= maxX; tick += (int) Math.max(1, roundStep(maxX / 8))) {
      add(
          "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>",
          x(tick), BOTTOM + 18, xLabel.apply(tick));
    }
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      String points =
          line.points.stream()
              .map(point -> String.format(Locale.ROOT, "%.1f,%.1f", x(point.x), y(point.y)))
              .collect(joining(" "));
      add(
          "<polyline class=\"line%d\" points=\"%s\"/><text class=\"line%d\" x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>",
          i, points, i, RIGHT - 80 * (lines.size() - 1 - i), TOP - 8, line.name);
    }
    return svg.append("</svg>\n").toString();
  }

  private double x(double value) {
    return LEFT + (RIGHT - LEFT) * value / maxX;
  }

  private double y(double value) {
    return BOTTOM - (BOTTOM - TOP) * value / maxY;
  }

  /** Rounds up to 1, 2 or 5 times a power of ten. */
  private static double roundStep(double rough) {
    double power = Math.pow(10, Math.floor(Math.log10(rough)));
    double leading = rough / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency for users.
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values));
  }
}
