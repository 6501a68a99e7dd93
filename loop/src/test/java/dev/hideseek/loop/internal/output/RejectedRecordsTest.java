package dev.hideseek.loop.internal.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.internal.Fixtures;
import dev.hideseek.loop.internal.batch.SentRecord;
import dev.hideseek.loop.internal.batch.SentRecord.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.junit.jupiter.api.Test;

class RejectedRecordsTest {
  private static final TopicMetadata HIDDEN = Fixtures.hiddenTopic("out");
  private final Exception tooLarge = new RecordTooLargeException("too large");

  private Duration now = Duration.ofHours(1);
  private final RejectedRecords rejected = new RejectedRecords("in", () -> now.toNanos());

  @Test
  void aRejectionIsKeptUntilItsRecordIsCommitted() {
    learn(Kind.OUTPUT, 100, new InvalidRecordException("invalid"));
    var input = new ConsumerRecord<>("in", 0, 7, null, null);
    rejected.removeCommitted(Map.of(new TopicPartition("in", 1), new OffsetAndMetadata(8)));
    rejected.removeCommitted(Map.of(new TopicPartition("in", 0), new OffsetAndMetadata(7)));
    assertThat(rejected.reason(Kind.OUTPUT, input, 100))
        .isEqualTo("out rejected the record: invalid");
    assertThat(rejected.reason(Kind.REPLY, input, 100)).isNull();
    rejected.removeCommitted(Map.of(new TopicPartition("in", 0), new OffsetAndMetadata(8)));
    assertThat(rejected.reason(Kind.OUTPUT, input, 100)).isNull();
  }

  @Test
  void aRejectionDoesNotApplyToAnotherRecordAtTheSameOffset() {
    rejected.add(new SentRecord(Kind.OUTPUT, "out", null, 0, 7, 1_000, 100, null), tooLarge);
    assertThat(rejected.reason(Kind.OUTPUT, new ConsumerRecord<>("in", 0, 7, null, null), 100))
        .isNull();
  }

  @Test
  void aRecordThatIsLargerThanASegmentIsTooLargeToo() {
    learn(Kind.OUTPUT, 5_000, new RecordBatchTooLargeException("larger than segment.bytes"));
    assertThat(rejected.configuredOrLearnedMaxBytes(HIDDEN)).isEqualTo(4_999);
  }

  @Test
  void aHiddenLimitIsJustUnderTheRejectedRecordForFiveMinutes() {
    learn(Kind.OUTPUT, 5_000, tooLarge);
    now = now.plusMinutes(5).minusNanos(1);
    assertThat(rejected.configuredOrLearnedMaxBytes(HIDDEN)).isEqualTo(4_999);
    now = now.plusNanos(1);
    assertThat(rejected.configuredOrLearnedMaxBytes(HIDDEN)).isEqualTo(Integer.MAX_VALUE);
  }

  @Test
  void aRejectedDeadLetterIsHalvedDownToTheSmallest() {
    int smallest = DeadLetterRecords.maxBytesOfFullyTruncatedRecord("in");
    learn(Kind.DEAD_LETTER, 5_000, tooLarge);
    assertThat(rejected.configuredOrLearnedMaxBytes(HIDDEN)).isEqualTo(2_500);
    learn(Kind.DEAD_LETTER, smallest + 1, tooLarge);
    assertThat(rejected.configuredOrLearnedMaxBytes(HIDDEN)).isEqualTo(smallest);
    assertThatThrownBy(() -> learn(Kind.DEAD_LETTER, smallest, tooLarge))
        .hasMessageContaining("cannot write the dead letter for in-0 offset 7");
  }

  @Test
  void aRejectionThatTheTopicsLimitExplainsTeachesNoLowerLimit() {
    TopicMetadata visible =
        new TopicMetadata("out", Uuid.ZERO_UUID, "", 1_000_000, false, false, true, 1, List.of());
    learn(Kind.DEAD_LETTER, visible.maxBytes() + 1, tooLarge);
    assertThat(rejected.configuredOrLearnedMaxBytes(visible)).isEqualTo(visible.maxBytes());
    learn(Kind.OUTPUT, 5_000, tooLarge);
    assertThat(rejected.configuredOrLearnedMaxBytes(visible)).isEqualTo(visible.maxBytes());
  }

  private void learn(Kind kind, int bytes, Exception error) {
    rejected.add(
        new SentRecord(kind, "out", null, 0, 7, ConsumerRecord.NO_TIMESTAMP, bytes, null), error);
  }
}
