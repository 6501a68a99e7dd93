package dev.hideseek.cluster.internal.diagnosis;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline stands.
 *
 * @param lag the offsets from the group's position to the end of the queries topic
 * @param blocked the part of the lag that is behind an open transaction
 * @param members the threads in the group, over all processes
 * @param partitions those of the queries topic
 */
public record PipelineStatus(
    State state,
    long lag,
    long blocked,
    int members,
    List<Finding> findings,
    List<Partition> partitions) {
  /** Whether queries wait, and whether they are being answered. */
  public enum State {
    IDLE,
    WORKING,
    STUCK;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * One partition of the queries topic.
   *
   * @param lag for a partition with no leader, the last that was seen, or else 0
   * @param oldestSeconds the age of the first waiting query, by its timestamp; only {@link
   *     Diagnosis#watch} reads it
   * @param owner the client id and host of the member that reads it
   * @param blockedBy the code of the finding that holds it up
   */
  public record Partition(
      int partition,
      long lag,
      long blocked,
      @Nullable Double oldestSeconds,
      @Nullable String owner,
      @Nullable String blockedBy) {}
}
