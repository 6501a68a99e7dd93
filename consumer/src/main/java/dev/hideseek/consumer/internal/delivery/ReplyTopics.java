package dev.hideseek.consumer.internal.delivery;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.Text;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides where a query's reply may go. Sending to a bad address would block, and then fail the
 * transaction.
 */
public final class ReplyTopics {
  /** A null partition leaves the choice to the producer. */
  record Address(String topic, @Nullable Integer partition) {}

  private static final Logger LOG = LoggerFactory.getLogger(ReplyTopics.class);
  private static final Pattern LEGAL_NAME = Pattern.compile("(?!\\.\\.?$|__)[a-zA-Z0-9._-]{1,249}");
  private static final Pattern DECIMAL = Pattern.compile("\\d{1,9}");
  private static final long REFRESH_NANOS = SECONDS.toNanos(1);
  private static final long SUSPENSION_NANOS = SECONDS.toNanos(60);

  private final @Nullable Pattern allowed;
  private final Topics topics;
  private final Cluster cluster;
  private final int producerLimit;
  private final RareWarning skipped = new RareWarning(LOG);
  private final Map<String, @Nullable TopicFacts> known = new HashMap<>();
  private final Set<String> askedInThisPoll = new HashSet<>();
  private final Map<String, Long> suspendedAt = new HashMap<>();
  private @Nullable Set<String> existing;
  private long knownSince = System.nanoTime();

  /** With no {@code allowed} pattern, no query gets a reply. */
  public ReplyTopics(@Nullable Pattern allowed, Topics topics, Cluster cluster, int producerLimit) {
    this.allowed = allowed;
    this.topics = topics;
    this.cluster = cluster;
    this.producerLimit = producerLimit;
  }

  /** A poll's records may name topics or partitions that were made just before they were sent. */
  void startPoll() {
    long now = System.nanoTime();
    existing = null;
    askedInThisPoll.clear();
    if (now - knownSince > REFRESH_NANOS) {
      known.clear();
      knownSince = now;
      suspendedAt.values().removeIf(since -> now - since > SUSPENSION_NANOS);
    }
  }

  boolean isWanted(ConsumerRecord<?, ?> query) {
    return allowed != null && query.headers().lastHeader(EventHeaders.REPLY_TOPIC) != null;
  }

  /**
   * Returns where the reply goes; or warns why it cannot go there, and returns null.
   *
   * @param refusal why the topic refused this reply in an earlier attempt, if it did
   */
  @Nullable Address address(ConsumerRecord<byte[], ?> query, int bytes, @Nullable String refusal) {
    String topic =
        requireNonNullElse(EventHeaders.text(query.headers(), EventHeaders.REPLY_TOPIC), "");
    byte[] header = EventHeaders.bytes(query.headers(), EventHeaders.REPLY_PARTITION);
    Address address = new Address(topic, header == null ? null : partition(header));
    String reason = refusal != null ? refusal : whyForbidden(topic);
    if (reason == null && whyUnfit(known.get(topic), address, query.key(), bytes) != null) {
      reason = whyUnfit(lookUp(topic), address, query.key(), bytes);
    }
    if (reason == null) {
      return address;
    }
    skipped.warn(
        "Skipped the reply to "
            + Text.quote(topic)
            + " for "
            + query.topic()
            + "-"
            + query.partition()
            + " offset "
            + query.offset()
            + ": "
            + reason);
    return null;
  }

  /** Skips a topic for a while after it failed a transaction. */
  void suspend(String topic, Exception error) {
    LOG.warn("Skipping replies to {} for a minute: {}", topic, Causes.reason(error));
    suspendedAt.put(topic, System.nanoTime());
  }

  /**
   * Reads decimal text, as NestJS writes it, or 4 bytes, as Spring does; else returns -1. Four
   * digits read as bytes would be above 800 million, so the two cannot be confused.
   */
  private static int partition(byte[] header) {
    String text = new String(header, US_ASCII);
    if (DECIMAL.matcher(text).matches()) {
      return Integer.parseInt(text);
    }
    return header.length == Integer.BYTES ? ByteBuffer.wrap(header).getInt() : -1;
  }

  private @Nullable String whyForbidden(String topic) {
    if (!LEGAL_NAME.matcher(topic).matches() || topics.all().contains(topic)) {
      return "that cannot be a reply topic; name another in " + EventHeaders.REPLY_TOPIC;
    }
    if (!requireNonNull(allowed).matcher(topic).matches()) {
      return "the name does not match --reply-topics";
    }
    return suspendedAt.containsKey(topic)
        ? "the topic failed a transaction in the last minute"
        : null;
  }

  private @Nullable String whyUnfit(
      @Nullable TopicFacts topic, Address address, byte @Nullable [] key, int bytes) {
    if (topic == null || !topic.writable()) {
      return "the topic is missing or we may not write to it; create it, and allow Write";
    }
    int limit = Math.min(topic.maxBytes(), producerLimit);
    if (bytes > limit) {
      return "it has " + bytes + " bytes, and at most " + limit + " fit; raise max.message.bytes";
    }
    Integer partition = address.partition;
    if (partition != null && (partition < 0 || partition >= topic.partitions())) {
      return EventHeaders.REPLY_PARTITION
          + " must be from 0 to "
          + (topic.partitions() - 1)
          + ", as 4 bytes or as decimal text";
    }
    return key == null && topic.compacted()
        ? "the topic is compacted, so the query needs a key"
        : null;
  }

  /** Asks once a poll for each topic that exists, so made-up names cost no round trips. */
  private @Nullable TopicFacts lookUp(String topic) {
    if (existing == null) {
      existing = cluster.topicNames();
    }
    if (!existing.contains(topic)) {
      return null;
    }
    if (askedInThisPoll.add(topic)) {
      known.put(topic, describe(topic));
    }
    return known.get(topic);
  }

  private @Nullable TopicFacts describe(String topic) {
    try {
      return cluster.find(topic);
    } catch (ClusterException e) {
      if (Causes.include(e, AuthorizationException.class)) {
        return null;
      }
      throw e;
    }
  }
}
