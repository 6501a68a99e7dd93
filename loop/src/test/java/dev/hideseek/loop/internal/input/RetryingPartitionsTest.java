package dev.hideseek.loop.internal.input;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RetryingPartitionsTest {
  private static final TopicPartition PARTITION = new TopicPartition("in", 0);

  private long now;
  private final RetryingPartitions retrying = new RetryingPartitions(() -> now);

  @Test
  void aRecordsPauseDoublesUpToHalfASecond() {
    for (int millis : List.of(5, 10, 20, 40, 80, 160, 320, 500, 500)) {
      retrying.add(PARTITION, 7, false);
      assertThat(retrying.shortenToNextRetry(Duration.ofSeconds(1))).hasMillis(millis);
      now += MILLISECONDS.toNanos(millis - 1);
      assertThat(retrying.takePartitionsToResume()).isEmpty();
      now += MILLISECONDS.toNanos(1);
      assertThat(retrying.takePartitionsToResume()).containsExactly(PARTITION);
    }
    retrying.add(PARTITION, 8, false);
    assertThat(retrying.shortenToNextRetry(Duration.ofSeconds(1))).hasMillis(5);
  }

  @Test
  void aFailureLastsUntilItsRecordIsCommittedOrItsPartitionIsRevoked() {
    retrying.add(PARTITION, 7, false);
    assertThat(retrying.hasRetryThatDegradesHealth()).isFalse();
    retrying.add(PARTITION, 7, true);
    retrying.add(PARTITION, 7, false);
    retrying.removeCommitted(Map.of(PARTITION, new OffsetAndMetadata(7)));
    assertThat(retrying.hasRetryThatDegradesHealth()).isTrue();
    retrying.removeCommitted(Map.of(PARTITION, new OffsetAndMetadata(8)));
    assertThat(retrying.hasRetryThatDegradesHealth()).isFalse();

    retrying.add(PARTITION, 8, true);
    retrying.removeAll(List.of(PARTITION));
    now += SECONDS.toNanos(1);
    assertThat(retrying.contains(PARTITION)).isFalse();
    assertThat(retrying.takePartitionsToResume()).isEmpty();
  }
}
