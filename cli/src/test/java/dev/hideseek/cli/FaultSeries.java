package dev.hideseek.cli;

/** One source of faults in a run under faults. */
abstract class FaultSeries {
  final FaultLog log;
  private final int kinds;

  FaultSeries(String title, int kinds) {
    log = new FaultLog(title);
    this.kinds = kinds;
  }

  /** Waits until the cluster can bear the next fault. */
  void prepareNext() {}

  /** Returns once the fault is lifted. */
  abstract void injectNext() throws Exception;

  boolean hasHadEveryKind() {
    return log.count() >= kinds;
  }
}
