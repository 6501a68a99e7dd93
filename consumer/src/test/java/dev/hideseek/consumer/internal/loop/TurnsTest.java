package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class TurnsTest {
  private static final TopicPartition FLOODED = new TopicPartition("queries", 0);

  private long now;
  private final Turns turns = new Turns(() -> now);

  @Test
  void fairAfter200MillisecondsHoweverManyPollsThePartitionFills() {
    for (int poll = 0; poll < 4; poll++) {
      assertThat(poll == 0 || !turns.endIfOver(2)).isTrue();
      turns.polled(now, false);
      turns.start(FLOODED);
      pass(50);
    }
    assertThat(turns.endIfOver(2)).isTrue();
  }

  @Test
  void fairToARebalanceWithinASecondWhenThePartitionIsAlone() {
    turns.polled(now, false);
    turns.start(FLOODED);
    pass(999);
    assertThat(turns.endIfOver(1)).isFalse();
    pass(1);
    assertThat(turns.endIfOver(1)).isTrue();
  }

  @Test
  void aTurnGrowsWithASlowLinkButNotWithAWaitForQueriesOrAnOutage() {
    fetch(5_000);
    turns.start(FLOODED);
    pass(200);
    assertThat(turns.endIfOver(2)).isTrue();

    fetch(60_000);
    turns.start(new TopicPartition("queries", 1));
    pass(200);
    assertThat(turns.endIfOver(2)).isTrue();

    fetch(1_000);
    turns.start(FLOODED);
    pass(3_999);
    assertThat(turns.endIfOver(2)).isFalse();
    pass(1);
    assertThat(turns.endIfOver(2)).isTrue();
  }

  private void fetch(int millis) {
    for (boolean empty : List.of(true, false)) {
      long start = now;
      pass(millis / 2);
      turns.polled(start, empty);
    }
  }

  private void pass(int millis) {
    now += MILLISECONDS.toNanos(millis);
  }
}
