package dev.hideseek.loop.internal.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class CommitPolicyTest {
  private static final ConsumerRecord<byte[], byte[]> INPUT =
      new ConsumerRecord<>("in", 0, 0, null, null);

  private long now = SECONDS.toNanos(100);
  private final CommitPolicy policy = policy(Long.MAX_VALUE);

  @Test
  void aBatchIsFullBeforeItPassesItsBytesOrOnceItFillsItsHeap() {
    assertThat(recordsUntilFull(policy, 100_000, 0)).isEqualTo(2);
    assertThat(recordsUntilFull(policy, 600_000, 0)).isEqualTo(1);
    assertThat(recordsUntilFull(policy(2_560), 1, 0)).isEqualTo(10);
  }

  @Test
  void aBatchIsFullAfter250MillisecondsHoweverFewRecordsItHas() {
    assertThat(recordsUntilFull(policy, 1, 1)).isEqualTo(250);
    assertThat(recordsUntilFull(policy, 1, 1_000)).isEqualTo(1);
  }

  @Test
  void aBatchIsOverdueAfter250MillisecondsUnlessRecordsStillArrive() {
    Batch batch = openBatch();
    policy.onPoll(/* gotRecords= */ false);
    pass(249);
    assertThat(policy.isOverdue(batch, true)).isFalse();
    assertThat(policy.pollTimeout(batch)).isEqualTo(Duration.ofMillis(2));
    pass(1);
    assertThat(policy.isOverdue(batch, false)).isTrue();
    policy.onPoll(/* gotRecords= */ true);
    assertThat(policy.isOverdue(batch, false)).isFalse();
    assertThat(policy.isOverdue(batch, true)).isTrue();
  }

  @Test
  void afterACommitTheWorkerPollsForOneRoundTrip() {
    Batch first = openBatch();
    assertThat(policy.isWaitingForNextFetch()).isFalse();
    policy.onCommit(first, now, Duration.ofMillis(30));

    Batch second = openBatch();
    pass(4);
    policy.onPoll(/* gotRecords= */ true);
    assertThat(policy.isWaitingForNextFetch()).isTrue();
    assertThat(policy.pollTimeout(second)).isEqualTo(Duration.ofMillis(7));
    pass(6);
    policy.onPoll(/* gotRecords= */ false);
    assertThat(policy.isWaitingForNextFetch()).isFalse();
  }

  @Test
  void aFetchThatArrivedWhileTheHandlerWorkedIsStillPolled() {
    policy.onCommit(openBatch(), now, Duration.ofMillis(30));
    policy.onPoll(/* gotRecords= */ true);
    Batch batch = openBatch();
    pass(50);

    assertThat(policy.isWaitingForNextFetch()).isTrue();
    assertThat(policy.pollTimeout(batch)).isEqualTo(Duration.ofMillis(1));
  }

  @Test
  void abortsShrinkABatchToOneRecord() {
    IntStream.range(0, 5).forEach(failure -> policy.onAbort());
    assertThat(recordsUntilFull(policy, 300, 0)).isEqualTo(1);
  }

  private CommitPolicy policy(long heapLimit) {
    return new CommitPolicy(Duration.ofSeconds(10), heapLimit, () -> now);
  }

  private Batch openBatch() {
    Batch batch = new Batch();
    batch.open(now);
    return batch;
  }

  private int recordsUntilFull(CommitPolicy policy, int bytes, int millisEach) {
    Batch batch = openBatch();
    do {
      pass(millisEach);
      batch.addSentRecord(SentRecord.Kind.OUTPUT, INPUT, new ProducerRecord<>("out", null), bytes);
      batch.addInputRecord(INPUT);
    } while (!policy.isFull(batch, now));
    return batch.inputRecords();
  }

  private void pass(int millis) {
    now += MILLISECONDS.toNanos(millis);
  }
}
