package dev.hideseek.consumer.internal.processor;

/** Hears of each transaction as it ends, on the thread that ran it. */
public interface TransactionListener {
  /** The tally holds the work and one commit, or no work and one abort. */
  void ended(Tally tally, long commitNanos);
}
