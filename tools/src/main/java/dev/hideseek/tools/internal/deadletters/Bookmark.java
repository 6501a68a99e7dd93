package dev.hideseek.tools.internal.deadletters;

import dev.hideseek.cluster.internal.TopicFacts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * How far replays have come on one partition, as kept in a committed offset. Some replays could not
 * read letters that this one can, so the part that they covered is read once more, for those alone.
 *
 * @param firstReleaseEnd where the replay of 0.1.0 stopped, or 0
 * @param avroNext how far replays with a schema registry have come; never past {@code next}
 */
record Bookmark(long next, long firstReleaseEnd, long avroNext) {
  static final Bookmark START = new Bookmark(0, 0, 0);

  private static final String FIRST_RELEASE_END = " firstReleaseEnd=";
  private static final String AVRO_NEXT = " avroNext=";

  static Bookmark of(OffsetAndMetadata committed) {
    String notes = committed.metadata();
    return new Bookmark(
        committed.offset(), noted(FIRST_RELEASE_END, notes), noted(AVRO_NEXT, notes));
  }

  Bookmark notPast(long end) {
    return new Bookmark(
        Math.min(next, end), Math.min(firstReleaseEnd, end), Math.min(avroNext, end));
  }

  long start(boolean readsAvro) {
    return readsAvro ? avroNext : next;
  }

  OffsetAndMetadata movedTo(OffsetAndMetadata position, TopicFacts topic, boolean readsAvro) {
    long offset = Math.max(next, position.offset());
    String notes =
        (offset < firstReleaseEnd ? FIRST_RELEASE_END + firstReleaseEnd : "")
            + AVRO_NEXT
            + (readsAvro ? position.offset() : avroNext);
    return new OffsetAndMetadata(offset, topic.mark(position).metadata() + notes);
  }

  private static long noted(String name, String notes) {
    Matcher noted = Pattern.compile(name + "(\\d{1,18})").matcher(notes);
    return noted.find() ? Long.parseLong(noted.group(1)) : 0;
  }
}
