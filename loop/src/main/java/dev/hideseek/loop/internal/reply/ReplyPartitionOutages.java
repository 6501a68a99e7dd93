package dev.hideseek.loop.internal.reply;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toSet;

import dev.hideseek.cluster.internal.TopicMetadata;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the reply partitions that do not accept writes.
 *
 * <p>When a broker crashes, Kafka needs about 9 seconds to elect new leaders, and that should cost
 * no replies. But a partition that stays down must not hold up the input for ever. So records wait
 * for the partition for up to {@link #MAX_WAIT}, and after that their replies are skipped until it
 * is back.
 *
 * <p>A partition counts as down only on Kafka's word. Its metadata shows no leader or too few
 * in-sync replicas, or it has not accepted a transaction marker, or our writes to it keep failing.
 */
final class ReplyPartitionOutages {
  /** The guarantee allows 20 seconds for a new leader. The rest lets the metadata reach us. */
  static final Duration MAX_WAIT = Duration.ofSeconds(22);

  /**
   * After writes have kept failing, the next is tried when the partition changes or this passes.
   */
  private static final long SUSPENSION_NANOS = SECONDS.toNanos(60);

  /**
   * A write also times out if our own process is paused. So a partition that looks healthy is
   * suspended only after this many writes in a row have failed.
   */
  private static final int FAILURES_BEFORE_SUSPENSION = 3;

  /** A write that an ACL denies fails at once, so trying it again costs little. */
  private static final long DENIED_SUSPENSION_NANOS = SECONDS.toNanos(5);

  /** A single failed write starts no outage, unless another write follows within this time. */
  private static final long NEXT_WRITE_NANOS = SECONDS.toNanos(15);

  /** A batch may be older than this because its process was paused, which is no outage. */
  private static final long LONGEST_WRITE_NANOS = SECONDS.toNanos(10);

  /** A worker that has seen no metadata for this long may have missed the end of an outage. */
  private static final long UNOBSERVED_NANOS = SECONDS.toNanos(10);

  /** An outage is forgotten when no record has asked for its topic for this long. */
  private static final long FORGET_NANOS = MINUTES.toNanos(10);

  /** These errors concern one record or the whole transaction, and not the partition. */
  private static final List<Class<? extends Exception>> UNRELATED_ERRORS =
      List.of(
          RecordTooLargeException.class,
          RecordBatchTooLargeException.class,
          InvalidRecordException.class,
          ApplicationRecoverableException.class,
          InvalidTxnStateException.class,
          TransactionAbortableException.class,
          OutOfOrderSequenceException.class);

  /** What happens to the replies for a partition, from best to worst. */
  enum State {
    /** Replies are sent. */
    AVAILABLE,
    /** A write has failed, but nothing else shows the partition as down, so replies are sent. */
    RETRYING,
    /** The partition is down, and records wait for it. */
    WAITING,
    /** The partition has been down for longer than {@link #MAX_WAIT}, so replies are skipped. */
    SKIPPING
  }

  /**
   * The last of {@code inARow} failed writes.
   *
   * @param denied whether an ACL denied the write
   * @param suspensionNanos for how long no write is tried after this one, which may be 0
   * @param replicas what the metadata showed when the write was sent
   */
  private record FailedWrite(
      long at, int inARow, boolean denied, long suspensionNanos, TopicMetadata.Replicas replicas) {}

  private static final class Outage {
    long since;
    long lastRequestedAt;
    long lastSeenAt;
    State state = State.RETRYING;
    @Nullable FailedWrite failedWrite;

    Outage(long since) {
      this.since = since;
      lastRequestedAt = since;
      lastSeenAt = since;
    }

    boolean isSuspended(long now) {
      return failedWrite != null && now - failedWrite.at < failedWrite.suspensionNanos;
    }

    boolean isWaitOver(long now) {
      // Waiting does not help against an ACL.
      boolean isDenied = failedWrite != null && failedWrite.denied && isSuspended(now);
      return isDenied || now - since >= MAX_WAIT.toNanos();
    }

    /** Tells whether the signs of the outage are too old to count. A new one gets a new wait. */
    boolean isOutdated(long now) {
      if (failedWrite == null) {
        return now - lastSeenAt >= UNOBSERVED_NANOS;
      }
      if (state != State.RETRYING) {
        return false;
      }
      return now - failedWrite.at
          >= (failedWrite.suspensionNanos > 0 ? 2 * failedWrite.suspensionNanos : NEXT_WRITE_NANOS);
    }

    void forgetFailureIfReplicasChanged(TopicMetadata.Replicas replicas) {
      if (failedWrite == null || failedWrite.replicas.equals(replicas)) {
        return;
      }
      if (state == State.RETRYING) {
        // If a broker has just crashed, the earlier writes failed for another reason. They must not
        // shorten the wait for the new leader.
        since = Math.max(since, failedWrite.at - LONGEST_WRITE_NANOS);
      }
      failedWrite = null;
    }
  }

  private final LongSupplier nanoClock;
  private final Map<TopicPartition, Outage> outages = new HashMap<>();

  ReplyPartitionOutages(LongSupplier nanoClock) {
    this.nanoClock = nanoClock;
  }

  /** Returns the partition's state as of the last {@link #update}. */
  State stateOf(TopicMetadata topic, int partition) {
    Outage outage =
        outages.isEmpty() ? null : outages.get(new TopicPartition(topic.name(), partition));
    return outage == null ? State.AVAILABLE : outage.state;
  }

  /** Returns the topics that have an outage. */
  Set<String> topics() {
    return outages.keySet().stream().map(TopicPartition::topic).collect(toSet());
  }

  /** Notes that records want replies on these topics, and forgets topics that nobody wants. */
  void onRequested(Set<String> topics) {
    long now = nanoClock.getAsLong();
    outages.forEach(
        (partition, outage) -> {
          if (topics.contains(partition.topic())) {
            outage.lastRequestedAt = now;
          }
        });
    outages.values().removeIf(outage -> now - outage.lastRequestedAt >= FORGET_NANOS);
  }

  void onWritten(Set<TopicPartition> partitions) {
    partitions.forEach(outages::remove);
  }

  /** Notes that a reply that was sent at about {@code sentAt} made its batch fail. */
  void onWriteFailed(TopicMetadata topic, int partition, Exception error, long sentAt) {
    if (UNRELATED_ERRORS.stream().anyMatch(type -> type.isInstance(error))) {
      return;
    }
    long now = nanoClock.getAsLong();
    Outage outage =
        outages.computeIfAbsent(
            new TopicPartition(topic.name(), partition),
            first -> new Outage(now - Math.min(now - sentAt, LONGEST_WRITE_NANOS)));
    TopicMetadata.Replicas replicas = topic.replicas().get(partition);
    int inARow = outage.failedWrite == null ? 1 : outage.failedWrite.inARow + 1;
    long suspensionNanos = 0;
    boolean denied = error instanceof AuthorizationException;
    if (denied) {
      // A blocked worker may see a denial long after the ACL was fixed, so it tries once more.
      suspensionNanos = inARow > 1 ? DENIED_SUSPENSION_NANOS : 0;
    } else if (now - outage.since >= MAX_WAIT.toNanos()
        && (inARow >= FAILURES_BEFORE_SUSPENSION || replicas.isUnderReplicated())) {
      suspensionNanos = SUSPENSION_NANOS;
    }
    outage.failedWrite = new FailedWrite(now, inARow, denied, suspensionNanos, replicas);
  }

  /** Forgets the outages whose only sign is failed writes that have not led to a suspension. */
  void forgetFailedWrites() {
    long now = nanoClock.getAsLong();
    outages.values().removeIf(outage -> outage.state == State.RETRYING && !outage.isSuspended(now));
  }

  /**
   * Starts and ends outages.
   *
   * @param topics the current metadata of the reply topics in use, and of all {@link #topics()}
   *     that still exist
   * @param awaitingMarkers the partitions that have not accepted one of our transaction markers
   */
  void update(Map<String, TopicMetadata> topics, Set<TopicPartition> awaitingMarkers) {
    long now = nanoClock.getAsLong();
    outages.values().removeIf(outage -> outage.isOutdated(now));
    outages
        .keySet()
        .removeIf(
            partition -> {
              TopicMetadata topic = topics.get(partition.topic());
              return topic == null
                  || !topic.writable()
                  || partition.partition() >= topic.partitions();
            });
    for (TopicMetadata topic : topics.values()) {
      if (!outages.isEmpty() || !awaitingMarkers.isEmpty() || !topic.acceptsAllWrites()) {
        update(topic, awaitingMarkers, now);
      }
    }
  }

  private void update(TopicMetadata topic, Set<TopicPartition> awaitingMarkers, long now) {
    Set<TopicPartition> failing = new HashSet<>();
    Set<TopicPartition> rejecting = new HashSet<>(awaitingMarkers);
    for (TopicPartition partition : topic.all()) {
      Outage outage = outages.get(partition);
      if (outage != null) {
        outage.forgetFailureIfReplicasChanged(topic.replicas().get(partition.partition()));
        if (outage.failedWrite != null) {
          failing.add(partition);
        }
        if (outage.isSuspended(now)) {
          rejecting.add(partition);
        }
      }
    }
    addPartitionsWithAsFewReplicas(failing, topic);
    addPartitionsWithAsFewReplicas(rejecting, topic);
    for (TopicPartition partition : topic.all()) {
      boolean isDown = !topic.isAvailable(partition.partition()) || rejecting.contains(partition);
      if (isDown || failing.contains(partition)) {
        Outage outage = outages.computeIfAbsent(partition, first -> new Outage(now));
        outage.lastSeenAt = now;
        outage.state =
            !isDown ? State.RETRYING : outage.isWaitOver(now) ? State.SKIPPING : State.WAITING;
      } else {
        outages.remove(partition);
      }
    }
  }

  /**
   * An ACL may hide the topic's {@code min.insync.replicas}. An under-replicated partition that
   * does not accept writes then shows that the setting is above its number of in-sync replicas.
   * That holds for the topic's other partitions too, and saves a failed transaction for each of
   * them.
   */
  private static void addPartitionsWithAsFewReplicas(
      Set<TopicPartition> partitions, TopicMetadata topic) {
    if (!topic.configHidden()) {
      return;
    }
    List<TopicPartition> underReplicated =
        topic.onlinePartitions().stream()
            .filter(partition -> topic.replicas().get(partition.partition()).isUnderReplicated())
            .toList();
    ToIntFunction<TopicPartition> inSync =
        partition -> topic.replicas().get(partition.partition()).inSync();
    int tooFew =
        underReplicated.stream().filter(partitions::contains).mapToInt(inSync).max().orElse(0);
    underReplicated.stream()
        .filter(partition -> inSync.applyAsInt(partition) <= tooFew)
        .forEach(partitions::add);
  }
}
