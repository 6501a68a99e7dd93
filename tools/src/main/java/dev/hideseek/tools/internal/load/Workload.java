package dev.hideseek.tools.internal.load;

import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Variant;
import java.util.Locale;
import java.util.SplittableRandom;

/** The queries of a load test. Each follows from the seed and its number, so none is stored. */
public enum Workload {
  SHORT(100, PathFormat.FULL),
  COMPACT(Query.MAX_POSITION, PathFormat.WAYPOINTS),
  LONG(Query.MAX_POSITION, PathFormat.FULL);

  private final int highestN;
  private final PathFormat format;

  Workload(int highestN, PathFormat format) {
    this.highestN = highestN;
    this.format = format;
  }

  public Query query(long seed, long number) {
    SplittableRandom random = new SplittableRandom(new SplittableRandom(seed).nextLong() + number);
    Variant variant = number % 2 == 0 ? Variant.STANDARD : Variant.FREE_TELEPORT;
    return new Query(
        null,
        random.nextInt(highestN + 1),
        random.nextInt(Query.MAX_POSITION + 1),
        variant,
        format);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
