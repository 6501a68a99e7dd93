package dev.hideseek.loop.internal.topics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toMap;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.PipelineTopics;
import dev.hideseek.cluster.internal.TopicMetadata;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The one place where a loop keeps topic metadata. A background thread calls {@link #refreshStale},
 * so that the workers rarely wait for Kafka. It is thread-safe.
 *
 * <p>It always holds the three pipeline topics: input, output and dead letters. It holds a reply
 * topic for as long as records name it.
 */
public final class TopicMetadataCache {
  private static final long PIPELINE_TOPIC_MAX_AGE_NANOS = MILLISECONDS.toNanos(2_500);

  /** A worker whose reply waits for a deleted topic can go on only when the deletion shows here. */
  private static final long REPLY_TOPIC_MAX_AGE_NANOS = SECONDS.toNanos(1);

  /** Describing a topic with many partitions costs the broker more, so it is done less often. */
  private static final long EXTRA_AGE_NANOS_PER_PARTITION = MILLISECONDS.toNanos(7);

  /** Metadata that would make a worker skip a reply must be younger than this. */
  private static final long SKIP_MAX_AGE_NANOS = MILLISECONDS.toNanos(250);

  /**
   * A producer can create a deleted topic again by writing to it, so old entries are not trusted.
   */
  private static final long UNUSED_ENTRY_NANOS = SECONDS.toNanos(5);

  /** Any producer can make up reply topics. Beyond this many entries, missing ones are not kept. */
  private static final int MAX_ENTRIES = 2_000;

  /**
   * What is known about one topic name.
   *
   * @param metadata null if the topic is missing, or an ACL hides it
   * @param highestPartition the highest partition that a record had named before the request
   * @param usedAt when a record last named the topic
   */
  private record Entry(
      @Nullable TopicMetadata metadata,
      long requestedAt,
      long receivedAt,
      int highestPartition,
      long usedAt) {
    /** Tells whether a worker can decide on a reply to this partition without asking Kafka. */
    boolean isEnoughFor(int partition, long now) {
      if (metadata != null && partition < metadata.partitions() && metadata.acceptsAllWrites()) {
        return true;
      }
      // Far from the brokers the entry lasts longer, so that requests take a fifth of the time.
      long maxAge = Math.max(SKIP_MAX_AGE_NANOS, 4 * (receivedAt - requestedAt));
      return now - receivedAt < maxAge
          && (partition <= highestPartition
              || (metadata != null && partition < metadata.partitions()));
    }

    boolean isOlderThan(long nanos, long now) {
      return metadata == null
          || now - requestedAt >= nanos + metadata.partitions() * EXTRA_AGE_NANOS_PER_PARTITION;
    }

    Entry withUseAt(long nanos) {
      return new Entry(metadata, requestedAt, receivedAt, highestPartition, nanos);
    }

    /** Responses to different threads can overtake each other, so the later request wins. */
    Entry updatedBy(Entry response) {
      return response.requestedAt - requestedAt >= 0 ? response.withUseAt(usedAt) : this;
    }
  }

  private final Cluster cluster;
  private final PipelineTopics pipeline;
  private final LongSupplier nanoClock;
  private final Map<String, Entry> entries;

  public TopicMetadataCache(Cluster cluster, PipelineTopics pipeline, LongSupplier nanoClock) {
    this(cluster, pipeline, nanoClock, new ConcurrentHashMap<>());
  }

  private TopicMetadataCache(
      Cluster cluster,
      PipelineTopics pipeline,
      LongSupplier nanoClock,
      Map<String, Entry> entries) {
    this.cluster = cluster;
    this.pipeline = pipeline;
    this.nanoClock = nanoClock;
    this.entries = entries;
  }

  /** Returns a view of the same cache that sends its requests through another admin client. */
  public TopicMetadataCache withClient(Cluster other) {
    return new TopicMetadataCache(other, pipeline, nanoClock, entries);
  }

  public TopicMetadata input() {
    return require(pipeline.input());
  }

  public TopicMetadata output() {
    return require(pipeline.output());
  }

  public TopicMetadata deadLetters() {
    return require(pipeline.deadLetters());
  }

  public int outputAndDeadLetterPartitions() {
    return output().partitions() + deadLetters().partitions();
  }

  /** Fails if one of the three pipeline topics is missing. */
  public void throwIfPipelineTopicIsMissing() {
    pipeline.all().forEach(this::require);
  }

  /** Returns what the cache has for any topic, without a request. */
  public @Nullable TopicMetadata get(String name) {
    Entry entry = entries.get(name);
    return entry == null ? null : entry.metadata;
  }

  /** Asks Kafka about the pipeline topics now, and returns those that exist. */
  public Map<String, TopicMetadata> refreshPipelineTopics() {
    long requestedAt = nanoClock.getAsLong();
    Map<String, TopicMetadata> found = cluster.describe(pipeline.all());
    for (String name : pipeline.all()) {
      entries.merge(name, newEntry(found.get(name), requestedAt, 0), Entry::updatedBy);
    }
    return found;
  }

  /**
   * Returns those of these reply topics that exist. If the cache does not know enough about some of
   * them, it asks Kafka once for all.
   *
   * @param highestPartitions for each topic, the highest partition that a record names
   */
  public Map<String, TopicMetadata> metadataOfReplyTopics(Map<String, Integer> highestPartitions) {
    long now = nanoClock.getAsLong();
    Map<String, TopicMetadata> found = new HashMap<>();
    Map<String, Integer> unknown = new HashMap<>();
    highestPartitions.forEach(
        (name, partition) -> {
          Entry entry = entries.computeIfPresent(name, (same, old) -> old.withUseAt(now));
          if (entry == null || !entry.isEnoughFor(partition, now)) {
            unknown.put(name, partition);
          } else if (entry.metadata != null) {
            found.put(name, entry.metadata);
          }
        });
    Map<String, TopicMetadata> fetched = cluster.describeAllowed(unknown.keySet());
    unknown.forEach(
        (name, partition) -> {
          if (entries.containsKey(name)
              || fetched.containsKey(name)
              || entries.size() < MAX_ENTRIES) {
            entries.merge(name, newEntry(fetched.get(name), now, partition), Entry::updatedBy);
          }
        });
    found.putAll(fetched);
    return found;
  }

  /** Returns one of these reply topics that does not exist any more, or null if all exist. */
  public @Nullable String findDeletedReplyTopic(Set<String> names) {
    Set<String> existing =
        metadataOfReplyTopics(names.stream().collect(toMap(name -> name, name -> 0))).keySet();
    return names.stream().filter(name -> !existing.contains(name)).findAny().orElse(null);
  }

  /**
   * Refreshes the entries that have grown old, and removes the reply topics that are not in use.
   */
  public void refreshStale() {
    long now = nanoClock.getAsLong();
    List<String> pipelineTopics = pipeline.all();
    entries
        .entrySet()
        .removeIf(
            named ->
                now - named.getValue().usedAt >= UNUSED_ENTRY_NANOS
                    && !pipelineTopics.contains(named.getKey()));
    Map<String, Integer> stale = new HashMap<>();
    entries.forEach(
        (name, entry) -> {
          long maxAge =
              pipelineTopics.contains(name)
                  ? PIPELINE_TOPIC_MAX_AGE_NANOS
                  : REPLY_TOPIC_MAX_AGE_NANOS;
          if (entry.isOlderThan(maxAge, now)) {
            stale.put(name, entry.highestPartition);
          }
        });
    if (stale.keySet().removeAll(pipelineTopics)) {
      refreshPipelineTopics();
    }
    long requestedAt = nanoClock.getAsLong();
    Map<String, TopicMetadata> found = cluster.describeAllowed(stale.keySet());
    // An entry that was removed meanwhile stays removed: this response may be older than the
    // reason.
    stale.forEach(
        (name, partition) ->
            entries.computeIfPresent(
                name,
                (same, old) -> old.updatedBy(newEntry(found.get(name), requestedAt, partition))));
  }

  /** Removes the reply topics, because a send may have failed on account of old metadata. */
  public void invalidateReplyTopics() {
    entries.keySet().retainAll(pipeline.all());
  }

  private TopicMetadata require(String name) {
    TopicMetadata metadata = get(name);
    if (metadata == null) {
      throw cluster.missingTopic(name);
    }
    return metadata;
  }

  private Entry newEntry(@Nullable TopicMetadata metadata, long requestedAt, int highestPartition) {
    long now = nanoClock.getAsLong();
    return new Entry(metadata, requestedAt, now, highestPartition, now);
  }
}
