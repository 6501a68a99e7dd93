package dev.hideseek.consumer;

import java.util.Locale;

/** How often a query's outcome may appear. A group may change this at any restart. */
public enum ProcessingGuarantee {
  /**
   * Once, for readers with {@code isolation.level=read_committed}. It needs Kafka's transactions.
   * The default.
   */
  EXACTLY_ONCE,

  /**
   * At once and for any reader, with no transactions. After a failure it may repeat, with the same
   * source.
   */
  AT_LEAST_ONCE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
