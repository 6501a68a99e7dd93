package dev.hideseek.consumer.internal.processor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.schemas.internal.EventHeaders;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides where a query's reply may go. Sending to a bad address would block, then fail the batch.
 */
final class ReplyTopics {
  /** A null partition leaves the choice to the producer. */
  record Address(String topic, @Nullable Integer partition) {}

  private static final Logger LOG = LoggerFactory.getLogger(ReplyTopics.class);
  private static final Pattern LEGAL_NAME = Pattern.compile("(?!\\.\\.?$|__)[a-zA-Z0-9._-]{1,249}");
  private static final long FACTS_NANOS = SECONDS.toNanos(1);
  private static final long SUSPENSION_NANOS = SECONDS.toNanos(60);

  private final Settings settings;
  private final Cluster cluster;
  private final Map<String, Optional<TopicFacts>> known = new HashMap<>();
  private final Set<String> askedInThisBatch = new HashSet<>();
  private final Map<String, Long> suspendedAt = new HashMap<>();
  private @Nullable Set<String> existing;
  private long knownSince = System.nanoTime();

  ReplyTopics(Settings settings, Cluster cluster) {
    this.settings = settings;
    this.cluster = cluster;
  }

  /** A batch may name topics or partitions that were made just before it was sent. */
  void startBatch() {
    long now = System.nanoTime();
    existing = null;
    askedInThisBatch.clear();
    if (now - knownSince > FACTS_NANOS) {
      known.clear();
      knownSince = now;
      suspendedAt.values().removeIf(since -> now - since > SUSPENSION_NANOS);
    }
  }

  boolean isWanted(ConsumerRecord<?, ?> query) {
    return settings.replyTopics() != null
        && query.headers().lastHeader(EventHeaders.REPLY_TOPIC) != null;
  }

  /** Returns null if the address is malformed, forbidden or missing, or does not take the reply. */
  @Nullable Address address(ConsumerRecord<byte[], ?> query, int bytes) {
    String topic = EventHeaders.text(query.headers(), EventHeaders.REPLY_TOPIC);
    byte[] number = EventHeaders.bytes(query.headers(), EventHeaders.REPLY_PARTITION);
    if (topic == null || !isAllowed(topic) || (number != null && number.length != Integer.BYTES)) {
      return null;
    }
    Integer partition = number == null ? null : ByteBuffer.wrap(number).getInt();
    Predicate<TopicFacts> takesIt =
        facts ->
            facts.writable()
                && bytes <= facts.maxBytes()
                && (partition == null || (partition >= 0 && partition < facts.partitions()))
                && (query.key() != null || !facts.compacted());
    boolean fits =
        known.getOrDefault(topic, Optional.empty()).filter(takesIt).isPresent()
            || lookUp(topic).filter(takesIt).isPresent();
    return fits ? new Address(topic, partition) : null;
  }

  /** Skips a topic for a while after it failed a transaction. */
  void suspend(String topic, Exception error) {
    LOG.warn("Skipping replies to {} for a minute: {}", topic, Causes.reason(error));
    suspendedAt.put(topic, System.nanoTime());
  }

  private boolean isAllowed(String topic) {
    return LEGAL_NAME.matcher(topic).matches()
        && requireNonNull(settings.replyTopics()).matcher(topic).matches()
        && !settings.topics().all().contains(topic)
        && !suspendedAt.containsKey(topic);
  }

  /** Asks once a batch for each topic that exists, so made-up names cost no round trips. */
  private Optional<TopicFacts> lookUp(String topic) {
    if (existing == null) {
      existing = cluster.topicNames();
    }
    if (!existing.contains(topic)) {
      return Optional.empty();
    }
    if (askedInThisBatch.add(topic)) {
      known.put(topic, describe(topic));
    }
    return known.getOrDefault(topic, Optional.empty());
  }

  private Optional<TopicFacts> describe(String topic) {
    try {
      return Optional.ofNullable(cluster.find(topic));
    } catch (ClusterException e) {
      if (Causes.include(e, AuthorizationException.class)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
