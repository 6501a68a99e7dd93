package dev.hideseek.tools.internal.load;

/**
 * Checks that the results of a key come in the order of their queries. Past a million keys, several
 * share a slot and each is checked only while it holds it, so that memory stays bounded.
 */
final class KeyOrder {
  static final long IN_ORDER = -1;

  static final int MOST_SLOTS = 1 << 20;

  private final long[] owners;
  private final long[] highest;

  KeyOrder(int keys) {
    owners = new long[Math.min(keys, MOST_SLOTS)];
    highest = new long[owners.length];
  }

  /** Returns a later query of this key whose result came first, or {@link #IN_ORDER}. */
  long overtaker(int key, int queryPartition, int resultPartition, long number) {
    int slot = key % owners.length;
    // Added partitions move a key, and order is promised only while it stays in its place.
    long owner = (long) key << 32 | (long) queryPartition << 16 | resultPartition;
    if (owners[slot] == owner && highest[slot] > number) {
      return highest[slot];
    }
    owners[slot] = owner;
    highest[slot] = number;
    return IN_ORDER;
  }
}
