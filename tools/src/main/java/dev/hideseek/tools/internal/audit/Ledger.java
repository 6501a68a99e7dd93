package dev.hideseek.tools.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.internal.Decoded;
import java.util.HashMap;
import java.util.Map;

/**
 * What the audit remembers of one partition's records: 8 bytes each, so 10 million fit in 80 MB.
 */
final class Ledger {
  private static final int PAGE_BITS = 12;
  private static final long RECORD = 1;
  private static final long VALID = 2;
  private static final long ANSWERED = 4;
  private static final int QUERY_SHIFT = 3;

  private final Map<Long, long[]> pages = new HashMap<>();

  /** Returns 61 bits that tell queries apart: the question in full, and a hash of the id. */
  @SuppressWarnings("EnumOrdinal") // The number lives for one run.
  private static long fingerprint(Query query) {
    long id =
        query.id() == null
            ? 0
            : 1 + Integer.remainderUnsigned(query.id().hashCode() * 0x9e3779b1, 262_139);
    return (id << 43)
        | ((long) query.variant().ordinal() << 40)
        | ((long) query.pathFormat().ordinal() << 38)
        | ((long) query.n() << 19)
        | query.k();
  }

  void add(long offset, Decoded decoded) {
    long entry =
        decoded instanceof Decoded.Valid valid
            ? (fingerprint(valid.query()) << QUERY_SHIFT) | VALID | RECORD
            : RECORD;
    pages.computeIfAbsent(offset >> PAGE_BITS, page -> new long[1 << PAGE_BITS])[slot(offset)] =
        entry;
  }

  boolean has(long offset) {
    return (entry(offset) & RECORD) != 0;
  }

  boolean isValid(long offset) {
    return (entry(offset) & VALID) != 0;
  }

  boolean holds(long offset, Query query) {
    return isValid(offset) && entry(offset) >>> QUERY_SHIFT == fingerprint(query);
  }

  boolean isAnswered(long offset) {
    return (entry(offset) & ANSWERED) != 0;
  }

  void markAnswered(long offset) {
    requireNonNull(pages.get(offset >> PAGE_BITS))[slot(offset)] |= ANSWERED;
  }

  private long entry(long offset) {
    long[] page = pages.get(offset >> PAGE_BITS);
    return page == null ? 0 : page[slot(offset)];
  }

  private static int slot(long offset) {
    return (int) (offset & ((1 << PAGE_BITS) - 1));
  }
}
