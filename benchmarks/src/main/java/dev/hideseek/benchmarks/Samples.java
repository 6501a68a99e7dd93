package dev.hideseek.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One figure over the rounds. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  static String format(double value) {
    return value >= 1000
        ? String.format(Locale.ROOT, "%,.0f", BigDecimal.valueOf(value).round(new MathContext(3)))
        : BigDecimal.valueOf(value).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  void add(double value) {
    values.add(value);
    Collections.sort(values);
  }

  double median() {
    return (values.get(values.size() / 2) + values.get((values.size() - 1) / 2)) / 2;
  }

  double max() {
    return values.get(values.size() - 1);
  }

  @Override
  public String toString() {
    return format(median()) + " (" + format(values.get(0)) + " to " + format(max()) + ")";
  }
}
