package dev.hideseek.loop.internal.writer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.internal.batch.RecordSizes;
import dev.hideseek.loop.internal.batch.SentRecord;
import dev.hideseek.loop.internal.topics.TopicMetadataCache;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Buffers the records of a small transaction, so that they can be sent to one partition leader at a
 * time. This only lowers the latency, and has no part in the guarantees.
 *
 * <p>With Kafka's transaction protocol 2, each leader asks the coordinator to add its partitions to
 * the transaction. While the coordinator replicates one such change, it answers the other leaders
 * with {@code CONCURRENT_TRANSACTIONS}, and they retry every 20 ms. Sending to one leader at a time
 * avoids that error, but costs a round trip for each leader. So it is done only near the brokers.
 */
public final class PerLeaderBuffer {
  /**
   * Records are buffered only if EndTxn is faster than this. A write to a leader takes about twice
   * as long, and must be faster than the brokers' retry delay of 20 ms.
   */
  private static final long FAST_END_TXN_NANOS = MILLISECONDS.toNanos(10);

  /**
   * A busy machine slows some commits. If this many in a row are slow, the brokers are far away.
   */
  private static final int MAX_SLOW_COMMITS = 16;

  /** A larger transaction is part of a backlog, where the brokers should work in parallel. */
  private static final long MAX_BUFFERED_BYTES = 512 * 1024;

  record Entry(ProducerRecord<byte[], byte[]> record, SentRecord callback) {}

  private final Cluster cluster;
  private final TopicMetadataCache topics;
  private List<Entry> entries = new ArrayList<>();
  private long bufferedBytes;
  private boolean leadersCompete;
  private int slowCommits;
  private boolean isBuffering;

  public PerLeaderBuffer(Cluster cluster, TopicMetadataCache topics) {
    this.cluster = cluster;
    this.topics = topics;
  }

  /**
   * Drops the records. Nothing is buffered again until a commit has shown that it is worthwhile.
   */
  void reset() {
    List<Entry> unused = drain();
    slowCommits = MAX_SLOW_COMMITS;
    leadersCompete = cluster.usesTransactionsV2WithSeveralBrokers();
  }

  void decideWhetherToBufferNextTransaction(long endTxnNanos, boolean caughtUp) {
    slowCommits =
        endTxnNanos < FAST_END_TXN_NANOS ? 0 : Math.min(slowCommits + 1, MAX_SLOW_COMMITS);
    isBuffering = caughtUp && leadersCompete && slowCommits < MAX_SLOW_COMMITS;
  }

  /** Tells whether the record was buffered. If it was not, send {@link #drain} before it. */
  boolean offer(ProducerRecord<byte[], byte[]> record, SentRecord callback) {
    if (!isBuffering) {
      return false;
    }
    long bytes = bufferedBytes + callback.bytes() + RecordSizes.heapOverheadBytes(record.headers());
    if (bytes > MAX_BUFFERED_BYTES) {
      return false;
    }
    bufferedBytes = bytes;
    entries.add(new Entry(record, callback));
    return true;
  }

  /** Returns the records in their order, and buffers no more records of this transaction. */
  List<Entry> drain() {
    if (!isBuffering) {
      return List.of();
    }
    List<Entry> all = entries;
    entries = new ArrayList<>();
    bufferedBytes = 0;
    isBuffering = false;
    return all;
  }

  /** Like {@link #drain}, but returns one list for each leader. A key's records are in one list. */
  Collection<List<Entry>> drainByLeader() {
    // Each topic is looked up once. Otherwise a leader that moves now could split a key's records.
    Map<String, Optional<TopicMetadata>> metadata = new HashMap<>();
    Map<Object, List<Entry>> lists = new LinkedHashMap<>();
    for (Entry entry : drain()) {
      String topic = entry.record.topic();
      Optional<Object> leader =
          metadata
              .computeIfAbsent(topic, name -> Optional.ofNullable(topics.get(name)))
              .map(known -> leaderOf(entry.record, known));
      // The producer puts a topic's keyless records on one partition, but we cannot tell which.
      lists.computeIfAbsent(leader.orElse(topic), first -> new ArrayList<>()).add(entry);
    }
    return lists.values();
  }

  private static @Nullable Integer leaderOf(ProducerRecord<byte[], ?> record, TopicMetadata topic) {
    Integer partition = record.partition();
    if (partition == null && record.key() != null) {
      partition = topic.partitionOf(record.key());
    }
    if (partition == null || partition >= topic.partitions()) {
      return topic.soleLeader();
    }
    return topic.replicas().get(partition).leader();
  }
}
