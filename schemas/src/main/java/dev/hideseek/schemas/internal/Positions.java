package dev.hideseek.schemas.internal;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** An unmodifiable list that keeps a path of 100,001 positions in 400 KB rather than 2 MB. */
public final class Positions extends AbstractList<Integer> implements RandomAccess {
  private final int[] values;

  /** Takes over the array, which the caller must not change afterwards. */
  public Positions(int[] values) {
    this.values = values;
  }

  public static Positions copyOf(List<Integer> list) {
    return list instanceof Positions positions
        ? positions
        : new Positions(list.stream().mapToInt(Integer::intValue).toArray());
  }

  public int at(int index) {
    return values[index];
  }

  @Override
  public Integer get(int index) {
    return values[index];
  }

  @Override
  public int size() {
    return values.length;
  }
}
