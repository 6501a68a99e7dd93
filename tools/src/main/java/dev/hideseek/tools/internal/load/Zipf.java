package dev.hideseek.tools.internal.load;

import java.util.random.RandomGenerator;

/** Draws by Zipf's law without a table, so that the number of keys costs no memory. */
final class Zipf {
  private Zipf() {}

  /**
   * Returns a number below {@code count}, where {@code i} has the weight {@code (i + 1)^-exponent}.
   * It draws from the continuous curve of that shape, rounds down, and rejects the share of draws
   * by which the curve's area differs from the weights.
   */
  static int draw(int count, double exponent, RandomGenerator random) {
    double power = 1 - exponent;
    while (true) {
      double area = random.nextDouble() * areaUpTo(count + 1.0, power);
      double x = Math.exp(power == 0 ? area : Math.log1p(area * power) / power);
      int rank = (int) Math.min(x, count);
      if (random.nextDouble() * rank * areaUpTo(1 + 1.0 / rank, power) <= areaUpTo(2, power)) {
        return rank - 1;
      }
    }
  }

  /** Returns the area under the curve from 1 to {@code x}. */
  private static double areaUpTo(double x, double power) {
    return power == 0 ? Math.log(x) : Math.expm1(power * Math.log(x)) / power;
  }
}
