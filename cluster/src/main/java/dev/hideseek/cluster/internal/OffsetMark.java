package dev.hideseek.cluster.internal;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;

/**
 * The topic and the cluster that an offset was committed for, as kept in the offset's metadata.
 * 0.2.0 reads a mark by its start, so the topic's id must stay first.
 *
 * @param clusterId null in a mark of 0.2.0
 */
record OffsetMark(String topicId, @Nullable String clusterId) {
  private static final Pattern TEXT = Pattern.compile("topicId=(\\S+)(?: clusterId=(\\S*))?");

  /** Returns null for an offset from 0.1.0 or from Kafka's tools. */
  static @Nullable OffsetMark of(OffsetAndMetadata committed) {
    Matcher mark = TEXT.matcher(committed.metadata());
    return mark.lookingAt() ? new OffsetMark(mark.group(1), mark.group(2)) : null;
  }

  /** A broker with no topic ids gives every topic the zero id, which tells nothing. */
  boolean namesAnotherTopicThan(OffsetMark other) {
    String unknown = Uuid.ZERO_UUID.toString();
    return !topicId.equals(other.topicId)
        && !topicId.equals(unknown)
        && !other.topicId.equals(unknown);
  }

  String text() {
    return "topicId=" + topicId + " clusterId=" + clusterId;
  }
}
