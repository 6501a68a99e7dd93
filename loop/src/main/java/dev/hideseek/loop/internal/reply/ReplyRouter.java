package dev.hideseek.loop.internal.reply;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.internal.batch.Batch;
import dev.hideseek.loop.internal.batch.SendFailures;
import dev.hideseek.loop.internal.batch.SentRecord;
import dev.hideseek.loop.internal.config.HeaderNames;
import dev.hideseek.loop.internal.config.LoopConfig;
import dev.hideseek.loop.internal.monitor.RateLimitedWarning;
import dev.hideseek.loop.internal.topics.TopicMetadataCache;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the partition for a record's reply, from the headers {@code kafka_replyTopic} and {@code
 * kafka_replyPartition}. It checks the address first, because a reply to a wrong address would fail
 * the whole transaction.
 */
public final class ReplyRouter {
  private static final Logger LOG = LoggerFactory.getLogger(ReplyRouter.class);
  private static final Pattern DECIMAL = Pattern.compile("\\d{1,9}");

  private final LoopConfig config;
  private final Function<Map<String, Integer>, Map<String, TopicMetadata>> metadata;
  private final Supplier<Set<TopicPartition>> partitionsAwaitingMarkers;
  private final ReplyPartitionOutages outages;
  private final RateLimitedWarning waitWarning;

  /** The reply topics of the records that the worker is about to process. */
  private Map<String, TopicMetadata> topics = Map.of();

  /** Replies with no key and no partition go to another partition after each commit. */
  private int stickyPartition;

  /** {@code metadata} is {@link TopicMetadataCache#metadataOfReplyTopics}. */
  public ReplyRouter(
      LoopConfig config,
      Function<Map<String, Integer>, Map<String, TopicMetadata>> metadata,
      Supplier<Set<TopicPartition>> partitionsAwaitingMarkers,
      LongSupplier nanoClock) {
    this.config = config;
    this.metadata = metadata;
    this.partitionsAwaitingMarkers = partitionsAwaitingMarkers;
    outages = new ReplyPartitionOutages(nanoClock);
    waitWarning = new RateLimitedWarning(LOG, nanoClock);
  }

  /** Gets the metadata of all reply topics that these records name, with at most one request. */
  public void fetchMetadataOfReplyTopics(Supplier<List<ConsumerRecord<byte[], byte[]>>> records) {
    if (!config.repliesAreEnabled()) {
      return;
    }
    Map<String, Integer> highestPartitions = new HashMap<>();
    for (ConsumerRecord<?, ?> record : records.get()) {
      String topic = requestedTopic(record);
      if (topic != null) {
        highestPartitions.merge(
            topic, requireNonNullElse(requestedPartition(record), 0), Math::max);
      }
    }
    highestPartitions.keySet().removeIf(topic -> whyForbidden(topic) != null);
    outages.onRequested(highestPartitions.keySet());
    // The topics with an outage are watched too, to see when the outage ends.
    outages.topics().forEach(topic -> highestPartitions.putIfAbsent(topic, 0));
    topics = metadata.apply(highestPartitions);
    outages.update(topics, topics.isEmpty() ? Set.of() : partitionsAwaitingMarkers.get());
  }

  /** The record must be one of those that {@link #fetchMetadataOfReplyTopics} was last given. */
  public ReplyAddress addressOf(ConsumerRecord<byte[], ?> record) {
    String name = config.repliesAreEnabled() ? requestedTopic(record) : null;
    if (name == null) {
      return ReplyAddress.NONE;
    }
    TopicMetadata topic = topics.get(name);
    if (topic == null || !topic.writable()) {
      return new ReplyAddress.Undeliverable(
          name,
          requireNonNullElse(
              whyForbidden(name),
              "the topic is missing, or an ACL denies writing to it; create it, and allow Write"));
    }
    byte[] key = record.key();
    if (key == null && topic.compacted()) {
      return new ReplyAddress.Undeliverable(
          name, "the topic is compacted, so the record needs a key");
    }
    Integer requested = requestedPartition(record);
    if (requested != null && (requested < 0 || requested >= topic.partitions())) {
      return new ReplyAddress.Undeliverable(
          name,
          HeaderNames.REPLY_PARTITION
              + " must be from 0 to "
              + (topic.partitions() - 1)
              + ", as 4 bytes or as decimal text");
    }
    int partition =
        requested != null ? requested : key != null ? topic.partitionOf(key) : anyPartition(topic);
    return addressIfAvailable(topic, partition);
  }

  public void markReplyPartitionsHealthy(Batch batch) {
    outages.onWritten(batch.replyPartitions().keySet());
    stickyPartition++;
  }

  /** Notes the reply partitions that made this batch fail, if any did. */
  public void noteFailedReplyWrites(Batch batch) {
    SendFailures.Failure cause = batch.sendFailures().failureThatCausedAbort();
    if (cause != null && cause.record().kind() == SentRecord.Kind.REPLY) {
      batch
          .replyPartitions()
          .forEach(
              (partition, topic) -> {
                // After a time-out, every reply that was still waiting is suspect. Any other error
                // comes at once, and also fails the replies that were on their way to other topics.
                boolean isSuspect =
                    cause.error() instanceof RetriableException
                        || topic.name().equals(cause.record().topic());
                if (isSuspect && batch.sendFailures().hasFailed(partition)) {
                  outages.onWriteFailed(
                      topic, partition.partition(), cause.error(), batch.openedAt());
                }
              });
    }
  }

  /** Call this when the writes may have timed out because our own process was paused. */
  public void forgetFailedReplyWrites() {
    outages.forgetFailedWrites();
  }

  private ReplyAddress addressIfAvailable(TopicMetadata topic, int partition) {
    return switch (outages.stateOf(topic, partition)) {
      case AVAILABLE, RETRYING -> new ReplyAddress.Partition(topic, partition);
      case WAITING -> {
        waitWarning.warn(
            "Partition "
                + partition
                + " of the reply topic "
                + topic.name()
                + " is not accepting writes. Records that ask for a reply there wait for up to "
                + ReplyPartitionOutages.MAX_WAIT.toSeconds()
                + " seconds, and after that their replies are skipped");
        yield new ReplyAddress.PartitionIsDown();
      }
      case SKIPPING ->
          new ReplyAddress.Undeliverable(
              topic.name(),
              "its partition "
                  + partition
                  + " has no leader, has too few in-sync replicas, or rejects our writes; check the"
                  + " brokers that hold it and the ACLs");
    };
  }

  /** Returns the healthiest partition, for a reply that may go to any. */
  private int anyPartition(TopicMetadata topic) {
    int best = Math.floorMod(stickyPartition, topic.partitions());
    for (int other = 0; other < topic.partitions(); other++) {
      ReplyPartitionOutages.State state = outages.stateOf(topic, best);
      if (state == ReplyPartitionOutages.State.AVAILABLE) {
        break;
      }
      if (outages.stateOf(topic, other).compareTo(state) < 0) {
        best = other;
      }
    }
    return best;
  }

  private static @Nullable String requestedTopic(ConsumerRecord<?, ?> record) {
    Header header = record.headers().lastHeader(HeaderNames.REPLY_TOPIC);
    if (header == null) {
      return null;
    }
    return header.value() == null ? "" : new String(header.value(), UTF_8);
  }

  /**
   * Reads decimal text, as NestJS writes it, or 4 bytes, as Spring does. Anything else gives -1.
   * Four digits that are read as bytes are above 800 million, so the two forms cannot be confused.
   */
  private static @Nullable Integer requestedPartition(ConsumerRecord<?, ?> record) {
    Header header = record.headers().lastHeader(HeaderNames.REPLY_PARTITION);
    byte[] value = header == null ? null : header.value();
    if (value == null) {
      return null;
    }
    String text = new String(value, US_ASCII);
    if (DECIMAL.matcher(text).matches()) {
      return Integer.parseInt(text);
    }
    return value.length == Integer.BYTES ? ByteBuffer.wrap(value).getInt() : -1;
  }

  private @Nullable String whyForbidden(String topic) {
    if (!LoopConfig.isTopicName(topic)
        || topic.startsWith("__")
        || config.topics().all().contains(topic)) {
      return "that cannot be a reply topic; name another in " + HeaderNames.REPLY_TOPIC;
    }
    return requireNonNull(config.replyTopics()).matcher(topic).matches()
        ? null
        : "the name does not match " + config.connection().messageStyle().setting("--reply-topics");
  }
}
