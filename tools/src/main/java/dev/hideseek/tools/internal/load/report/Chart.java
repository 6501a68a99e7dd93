package dev.hideseek.tools.internal.load.report;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line chart, ready for the template. Places are percentages of the plot, so that it fits any
 * width while its labels keep their size.
 *
 * @param warmupWidth the part of the x axis to shade; null for none
 */
record Chart(
    String title,
    List<Tick> xTicks,
    List<Tick> yTicks,
    List<Path> paths,
    @Nullable String warmupWidth) {
  record Point(double x, double y) {}

  /** The style is a class of the page's style sheet. */
  record Line(String name, String style, List<Point> points) {
    static <T> Line of(
        String name, String style, List<T> items, ToDoubleFunction<T> x, ToDoubleFunction<T> y) {
      return new Line(
          name,
          style,
          items.stream()
              .map(item -> new Point(x.applyAsDouble(item), y.applyAsDouble(item)))
              .toList());
    }
  }

  record Tick(String at, String label) {}

  /**
   * {@code dots} is an SVG path that marks each point of a short line, and is empty for a long one.
   */
  record Path(String name, String style, String line, String dots) {}

  private static final int MOST_DOTS = 15;

  /** {@code xAxis} makes the axis from the highest x. */
  static Chart ofCounts(String title, DoubleFunction<Axis> xAxis, double warmup, List<Line> lines) {
    double highest = points(lines).mapToDouble(Point::y).max().orElse(0);
    return of(title, xAxis, Axis.counts(highest), warmup, lines);
  }

  /**
   * A latency of 0 means that nothing was answered. It has no place on the axis, and leaves a gap.
   */
  static Chart ofLatencies(
      String title, DoubleFunction<Axis> xAxis, double warmup, List<Line> lines) {
    DoubleSummaryStatistics millis =
        points(lines).mapToDouble(Point::y).filter(y -> y > 0).summaryStatistics();
    Axis y =
        millis.getCount() == 0
            ? Axis.logarithmic(1, 1)
            : Axis.logarithmic(millis.getMin(), millis.getMax());
    return of(title, xAxis, y, warmup, lines);
  }

  boolean hasPoints() {
    return !paths.isEmpty();
  }

  private static Chart of(
      String title, DoubleFunction<Axis> xAxis, Axis y, double warmup, List<Line> lines) {
    Axis x = xAxis.apply(points(lines).mapToDouble(Point::x).max().orElse(0));
    return new Chart(
        title,
        x.ticks().stream().map(tick -> new Tick(across(x, tick), x.label().apply(tick))).toList(),
        y.ticks().stream().map(tick -> new Tick(down(y, tick), y.label().apply(tick))).toList(),
        lines.stream().map(line -> path(line, x, y)).filter(path -> !path.line.isEmpty()).toList(),
        warmup > 0 ? percent(Math.min(1, x.share().applyAsDouble(warmup))) : null);
  }

  private static Path path(Line line, Axis x, Axis y) {
    StringBuilder drawn = new StringBuilder();
    StringBuilder dots = new StringBuilder();
    boolean inGap = true;
    for (Point point : line.points) {
      if (!Double.isFinite(y.share().applyAsDouble(point.y))) {
        inGap = true;
        continue;
      }
      String place = across(x, point.x) + " " + down(y, point.y);
      // A line of no length shows as a dot, so a point between two gaps is not lost.
      String dot = "M" + place + "h0";
      drawn.append(inGap ? dot : "L" + place);
      dots.append(line.points.size() <= MOST_DOTS ? dot : "");
      inGap = false;
    }
    return new Path(line.name, line.style, drawn.toString(), dots.toString());
  }

  private static Stream<Point> points(List<Line> lines) {
    return lines.stream().flatMap(line -> line.points.stream());
  }

  private static String across(Axis x, double value) {
    return percent(x.share().applyAsDouble(value));
  }

  private static String down(Axis y, double value) {
    return percent(1 - y.share().applyAsDouble(value));
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f", 100 * share);
  }
}
