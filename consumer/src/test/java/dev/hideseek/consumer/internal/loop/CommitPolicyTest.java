package dev.hideseek.consumer.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CommitPolicyTest {
  private static final int RECORD_BYTES = 1_000;

  @Test
  void failuresShrinkTransactionsToOneRecordAndCommitsGrowThemAgain() {
    CommitPolicy policy = new CommitPolicy(Duration.ofDays(1), Long.MAX_VALUE);
    IntStream.range(0, 5).forEach(failure -> policy.failed());
    assertThat(fillAndCommit(policy)).isEqualTo(1);
    assertThat(IntStream.range(0, 12).map(commit -> fillAndCommit(policy)).max().orElseThrow())
        .isGreaterThan(10);
  }

  @Test
  void transactionsThatComeNearTheirTimeOutShrink() {
    CommitPolicy policy = new CommitPolicy(Duration.ofNanos(4), Long.MAX_VALUE);
    assertThat(fillAndCommit(policy)).isGreaterThan(1);
    IntStream.range(0, 3).forEach(commit -> fillAndCommit(policy));
    assertThat(fillAndCommit(policy)).isEqualTo(1);
  }

  private static int fillAndCommit(CommitPolicy policy) {
    policy.begun();
    int records = 0;
    do {
      policy.sent(RECORD_BYTES, 0);
      records++;
    } while (!policy.isDueAfterRecord());
    policy.committed();
    return records;
  }
}
