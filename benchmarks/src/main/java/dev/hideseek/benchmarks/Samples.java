package dev.hideseek.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;

/** One figure over the rounds. */
final class Samples {
  private final List<Double> values = new ArrayList<>();

  static String format(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
    return value >= 1000
        ? String.format(Locale.ROOT, "%,.0f", rounded)
        : rounded.stripTrailingZeros().toPlainString();
  }

  void add(double value) {
    values.add(value);
  }

  Samples over(Samples other) {
    return combine(other, (mine, theirs) -> mine / theirs);
  }

  Samples minus(Samples other) {
    return combine(other, (mine, theirs) -> mine - theirs);
  }

  double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
  }

  double max() {
    return Collections.max(values);
  }

  @Override
  public String toString() {
    return format(median()) + " (" + format(Collections.min(values)) + " to " + format(max()) + ")";
  }

  private Samples combine(Samples other, DoubleBinaryOperator inOneRound) {
    Samples combined = new Samples();
    for (int round = 0; round < values.size(); round++) {
      combined.add(inOneRound.applyAsDouble(values.get(round), other.values.get(round)));
    }
    return combined;
  }
}
