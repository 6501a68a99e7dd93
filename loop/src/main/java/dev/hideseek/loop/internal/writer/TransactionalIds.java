package dev.hideseek.loop.internal.writer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.loop.internal.config.WorkerConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the transactional ids for a worker's producers. Normally these are the first two.
 *
 * <p>If a reply partition goes down during a transaction, Kafka cannot write the transaction's
 * marker there. That transactional id cannot begin another transaction until the partition is back.
 * The transaction is already decided, and its outcomes and offsets are final, so the worker goes on
 * with the next id.
 */
public final class TransactionalIds {
  private static final Logger LOG = LoggerFactory.getLogger(TransactionalIds.class);
  private static final long RECHECK_NANOS = MILLISECONDS.toNanos(500);

  private final WorkerConfig config;
  private final Cluster cluster;
  private final LongSupplier nanoClock;

  /** The ids that were passed over, each with the reply partitions that it waits for. */
  private final Map<String, Set<TopicPartition>> blockedIds = new HashMap<>();

  private long checkedAt;

  public TransactionalIds(WorkerConfig config, Cluster cluster, LongSupplier nanoClock) {
    this.config = config;
    this.cluster = cluster;
    this.nanoClock = nanoClock;
  }

  String id(int number) {
    return config.transactionalId(number);
  }

  /** Returns the numbers of the first ids that do not wait for a reply partition. */
  List<Integer> firstNumbersNotAwaitingMarkers(int count) {
    List<Integer> usable = new ArrayList<>();
    for (int number = 0; usable.size() < count; number++) {
      String id = id(number);
      Set<TopicPartition> awaited =
          config.loop().repliesAreEnabled() ? awaitedReplyPartitions(id) : Set.of();
      if (awaited.isEmpty()) {
        blockedIds.remove(id);
        usable.add(number);
      } else if (blockedIds.put(id, awaited) == null) {
        LOG.warn(
            "The transactional id {} waits for a marker on the reply partitions {}, so another id is used",
            id,
            awaited);
      }
    }
    return usable;
  }

  /**
   * Returns the reply partitions that blocked ids wait for. It asks Kafka only if there are any.
   */
  Set<TopicPartition> partitionsAwaitingMarkers() {
    if (blockedIds.isEmpty()) {
      return Set.of();
    }
    if (nanoClock.getAsLong() - checkedAt >= RECHECK_NANOS) {
      blockedIds.replaceAll((id, old) -> awaitedReplyPartitions(id));
      blockedIds.values().removeIf(Set::isEmpty);
      checkedAt = nanoClock.getAsLong();
    }
    return blockedIds.values().stream().flatMap(Set::stream).collect(toSet());
  }

  /**
   * Returns the partitions without a marker, if all of them are reply partitions. Otherwise the
   * outcomes are not final yet. It then returns none, so that the id is used again and {@code
   * initTransactions} waits for the markers.
   */
  private Set<TopicPartition> awaitedReplyPartitions(String id) {
    Set<TopicPartition> awaited = partitionsWithoutMarker(id);
    List<String> pipeline = config.loop().topics().all();
    boolean onlyReplies =
        awaited.stream()
            .map(TopicPartition::topic)
            .noneMatch(topic -> topic.startsWith("__") || pipeline.contains(topic));
    return onlyReplies ? awaited : Set.of();
  }

  /**
   * Returns the partitions on which the id's last transaction is decided, but has no marker yet.
   */
  private Set<TopicPartition> partitionsWithoutMarker(String id) {
    try {
      return cluster
          .requestUnlessDenied(admin -> admin.describeTransactions(List.of(id)).description(id))
          .filter(
              transaction ->
                  transaction.state() == TransactionState.PREPARE_ABORT
                      || transaction.state() == TransactionState.PREPARE_COMMIT)
          .map(TransactionDescription::topicPartitions)
          .orElse(Set.of());
    } catch (ClusterException e) {
      if (Causes.include(e, TransactionalIdNotFoundException.class)) {
        return Set.of();
      }
      throw e;
    }
  }
}
