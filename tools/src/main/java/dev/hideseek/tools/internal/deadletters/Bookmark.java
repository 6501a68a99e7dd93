package dev.hideseek.tools.internal.deadletters;

import dev.hideseek.cluster.internal.TopicFacts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * How far replays have come on one partition, as kept in a committed offset. The replay of 0.1.0
 * skipped letters that are valid today, so the part that it covered is read once more, for those
 * alone.
 *
 * @param firstReleaseEnd where the replay of 0.1.0 stopped, or 0
 */
record Bookmark(long next, long firstReleaseEnd) {
  private static final String NOTE = " firstReleaseEnd=";
  private static final Pattern NOTED = Pattern.compile(NOTE + "(\\d{1,18})");

  static Bookmark of(OffsetAndMetadata committed) {
    if (committed.metadata().isEmpty()) {
      return new Bookmark(0, committed.offset());
    }
    Matcher noted = NOTED.matcher(committed.metadata());
    return new Bookmark(committed.offset(), noted.find() ? Long.parseLong(noted.group(1)) : 0);
  }

  OffsetAndMetadata movedTo(OffsetAndMetadata position, TopicFacts topic) {
    String note = position.offset() < firstReleaseEnd ? NOTE + firstReleaseEnd : "";
    return new OffsetAndMetadata(position.offset(), topic.mark(position).metadata() + note);
  }
}
