package dev.hideseek.consumer.internal.solver;

import dev.hideseek.schemas.Variant;

/** Where the target of {@link Variant#MOVING_TARGET} is, and when. */
final class MovingTarget {
  static final int LAST = Variant.MOVING_TARGET.maxPosition();

  private MovingTarget() {}

  static int position(int k, int second) {
    return k + second * (second + 1) / 2;
  }

  /** Returns the first second at which the target is past the end of the line. */
  static int escapeTime(int k) {
    return ((int) Math.sqrt(1 + 8 * (LAST - k)) + 1) / 2;
  }
}
