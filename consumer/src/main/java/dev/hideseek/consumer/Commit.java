package dev.hideseek.consumer;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One committed transaction. Later releases may add methods, so do not implement this. */
public interface Commit {
  /** Returns the number of its results and dead letters. With none, it only moved offsets. */
  long outcomes();

  /** Returns the time that it took to flush and commit. */
  Duration duration();

  /** Returns the age of its oldest query, by the record's timestamp; null if there was none. */
  @Nullable Duration oldestQueryAge();
}
