package dev.hideseek.tools.internal.load.report;

import dev.hideseek.schemas.internal.Words;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Places values along one side of a chart.
 *
 * @param share gives a value's place, from 0 to 1
 */
record Axis(DoubleUnaryOperator share, List<Double> ticks, DoubleFunction<String> label) {
  /** Few enough for the labels to fit on a phone. */
  private static final int MOST_STEPS = 5;

  private static final List<Integer> STEPS_OF_A_CLOCK =
      List.of(1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600);

  static Axis counts(double highest) {
    double step = roundStep(Math.max(1, highest / MOST_STEPS));
    return linear(step * Math.max(1, Math.ceil(highest / step)), step, Axis::brief);
  }

  static Axis seconds(double last) {
    double step =
        STEPS_OF_A_CLOCK.stream()
            .filter(seconds -> seconds * MOST_STEPS >= last)
            .map(Integer::doubleValue)
            .findFirst()
            .orElseGet(() -> 43_200 * Math.ceil(last / MOST_STEPS / 43_200));
    return linear(Math.max(1, last), step, Words::seconds);
  }

  /** Percentiles, with as much room for 99 to 99.9 as for 90 to 99. */
  static Axis percentiles(double highest) {
    double end = Math.max(1, nines(highest));
    // Labels with many nines are wide, so there is room for fewer.
    int step = end < MOST_STEPS ? 1 : (int) (end / 3) + 1;
    return new Axis(
        percentile -> nines(percentile) / end,
        IntStream.rangeClosed(0, (int) (end + 1e-6))
            .filter(nines -> nines % step == 0)
            .mapToObj(nines -> 100 - 100 / Math.pow(10, nines))
            .toList(),
        percentile ->
            new DecimalFormat("0.##########", DecimalFormatSymbols.getInstance(Locale.ROOT))
                    .format(percentile)
                + "%");
  }

  /** Powers of ten, so that a spike's latency does not flatten the usual one. */
  static Axis logarithmic(double lowest, double highest) {
    int first = (int) Math.floor(Math.log10(lowest));
    int last = Math.max(first + 1, (int) Math.ceil(Math.log10(highest)));
    return new Axis(
        value -> (Math.log10(value) - first) / (last - first),
        IntStream.rangeClosed(first, last)
            .boxed()
            .flatMap(
                power ->
                    (last - first <= 2 && power < last ? Stream.of(1, 2, 5) : Stream.of(1))
                        .map(digit -> digit * Math.pow(10, power)))
            .toList(),
        millis -> millis < 1_000 ? brief(millis) + " ms" : Words.count(millis / 1_000) + " s");
  }

  private static Axis linear(double end, double step, DoubleFunction<String> label) {
    return new Axis(
        value -> value / end,
        DoubleStream.iterate(0, tick -> tick <= end, tick -> tick + step).boxed().toList(),
        label);
  }

  private static double nines(double percentile) {
    return Math.log10(100 / (100 - percentile));
  }

  /** Rounds up to 1, 2 or 5 times a power of ten. */
  private static double roundStep(double rough) {
    double power = Math.pow(10, Math.floor(Math.log10(rough)));
    double leading = rough / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
  }

  /** Writes 2500 as 2.5K. */
  private static String brief(double value) {
    NumberFormat format =
        NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
    format.setMaximumFractionDigits(3);
    return format.format(value);
  }
}
