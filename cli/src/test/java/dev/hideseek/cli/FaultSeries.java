package dev.hideseek.cli;

/** One source of faults in a run under faults. */
interface FaultSeries {
  /** Waits until the cluster can bear the next fault. */
  default void prepareNext() {}

  /** Returns once the fault is lifted. */
  void injectNext() throws Exception;

  /** Returns how many faults it takes to have had one of each kind. */
  int kinds();

  FaultLog log();
}
