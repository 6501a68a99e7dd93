package dev.hideseek.cluster.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Puts partitions into words. */
public final class Partitions {
  private static final int MOST_NAMED = 8;

  private Partitions() {}

  /** Returns, for example, "partitions 1, 2 of orders". */
  public static String describe(String topic, List<Integer> partitions) {
    int unnamed = partitions.size() - MOST_NAMED;
    return (partitions.size() == 1 ? "partition " : "partitions ")
        + partitions.stream().limit(MOST_NAMED).map(String::valueOf).collect(joining(", "))
        + (unnamed > 0 ? " and " + unnamed + " more" : "")
        + " of "
        + topic;
  }
}
