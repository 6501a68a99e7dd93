package dev.hideseek.consumer.internal.loop;

import dev.hideseek.consumer.Commit;
import dev.hideseek.consumer.Counts;
import dev.hideseek.consumer.ProcessorException;
import dev.hideseek.consumer.internal.delivery.Tally;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The counts of all threads together. Safe across threads. */
final class Totals {
  private final Sums sums = new Sums();
  private final Consumer<Commit> listener;

  Totals(Consumer<Commit> listener) {
    this.listener = listener;
  }

  void countCommit(Tally work, Duration duration) {
    synchronized (this) {
      sums.add(work);
      sums.commits++;
    }
    try {
      listener.accept(
          new Committed(work.results() + work.deadLetters(), duration, work.oldestQueryAge()));
    } catch (RuntimeException e) {
      throw new ProcessorException("the commit listener threw " + e, e);
    }
  }

  synchronized void countFailure(boolean abortedATransaction) {
    sums.failures++;
    sums.aborts += abortedATransaction ? 1 : 0;
  }

  synchronized void countLostQueries(long count) {
    sums.lostQueries += count;
  }

  synchronized Counts snapshot() {
    Sums copy = new Sums();
    copy.add(sums);
    copy.commits = sums.commits;
    copy.aborts = sums.aborts;
    copy.failures = sums.failures;
    copy.lostQueries = sums.lostQueries;
    return copy;
  }

  private record Committed(long outcomes, Duration duration, @Nullable Duration oldestQueryAge)
      implements Commit {}

  private static final class Sums extends Tally implements Counts {
    long commits;
    long aborts;
    long failures;
    long lostQueries;

    @Override
    public long commits() {
      return commits;
    }

    @Override
    public long aborts() {
      return aborts;
    }

    @Override
    public long failures() {
      return failures;
    }

    @Override
    public long lostQueries() {
      return lostQueries;
    }
  }
}
