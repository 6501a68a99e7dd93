package dev.hideseek.loop.internal.reply;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.cluster.internal.TopicMetadata.Replicas;
import dev.hideseek.loop.internal.Fixtures;
import dev.hideseek.loop.internal.reply.ReplyPartitionOutages.State;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class ReplyPartitionOutagesTest {
  private static final Replicas HEALTHY = new Replicas(1, 3, 3);
  private static final Replicas NEW_LEADER = new Replicas(2, 2, 3);
  private static final Replicas ALONE = new Replicas(1, 1, 3);
  private static final Replicas LEADERLESS = new Replicas(-1, 0, 3);
  private static final TopicPartition FIRST = new TopicPartition("replies", 0);

  private long now;
  private final ReplyPartitionOutages outages = new ReplyPartitionOutages(() -> now);
  private Set<TopicPartition> awaitingMarkers = Set.of();

  @Test
  void recordsWaitForALeaderFor22SecondsAndEachOutageHasItsOwnTime() {
    assertThat(statesAt(0, LEADERLESS, HEALTHY)).containsExactly(State.WAITING, State.AVAILABLE);
    assertThat(statesAt(7, LEADERLESS, HEALTHY)).containsExactly(State.WAITING, State.AVAILABLE);
    assertThat(statesAt(14, LEADERLESS, LEADERLESS)).containsOnly(State.WAITING);
    assertThat(statesAt(21, LEADERLESS, LEADERLESS)).containsOnly(State.WAITING);
    assertThat(statesAt(22, LEADERLESS, LEADERLESS)).containsExactly(State.SKIPPING, State.WAITING);
    assertThat(statesAt(23, HEALTHY, HEALTHY)).containsOnly(State.AVAILABLE);
    assertThat(statesAt(24, LEADERLESS, HEALTHY)).containsExactly(State.WAITING, State.AVAILABLE);
  }

  @Test
  void anOutageThatMayHaveEndedWhileTheWorkerWasCutOffGetsANewWait() {
    for (int second = 0; second < 22; second++) {
      statesAt(second, LEADERLESS);
    }
    assertThat(statesAt(22, LEADERLESS)).containsOnly(State.SKIPPING);
    assertThat(statesAt(31, LEADERLESS)).containsOnly(State.SKIPPING);
    assertThat(statesAt(41, LEADERLESS)).containsOnly(State.WAITING);
  }

  @Test
  void fewInSyncReplicasAloneAreNoOutageIfTheSettingsAreHidden() {
    assertThat(statesAt(0, ALONE)).containsOnly(State.AVAILABLE);
  }

  @Test
  void aWriteToALeaderThatIsDeadButStillListedCostsNoReply() {
    writeFails(0, 9, HEALTHY, new TimeoutException());
    assertThat(statesAt(9, HEALTHY)).containsOnly(State.RETRYING);
    assertThat(statesAt(11, NEW_LEADER)).containsOnly(State.AVAILABLE);
  }

  @Test
  void writesThatKeepFailingSuspendThePartitionUntilItChangesOrAMinuteHasPassed() {
    writeFails(0, 9, HEALTHY, new TimeoutException());
    writeFails(9, 18, HEALTHY, new TimeoutException());
    writeFails(18, 27, HEALTHY, new TimeoutException());
    assertThat(statesAt(86, HEALTHY)).containsOnly(State.SKIPPING);
    assertThat(statesAt(87, HEALTHY)).containsOnly(State.RETRYING);

    writeFails(87, 96, HEALTHY, new TimeoutException());
    assertThat(statesAt(96, HEALTHY)).containsOnly(State.SKIPPING);
    assertThat(statesAt(97, NEW_LEADER)).containsOnly(State.AVAILABLE);
  }

  @Test
  void twoFailedWritesOfAProcessThatWasPausedSuspendNothing() {
    writeFails(0, 30, HEALTHY, new TimeoutException());
    writeFails(30, 60, HEALTHY, new TimeoutException());
    assertThat(statesAt(60, HEALTHY)).containsOnly(State.RETRYING);
  }

  @Test
  void writesThatFailedBeforeACrashDoNotShortenTheWaitForTheNewLeader() {
    writeFails(0, 9, HEALTHY, new TimeoutException());
    writeFails(14, 23, HEALTHY, new TimeoutException());
    writeFails(23, 32, HEALTHY, new TimeoutException());
    assertThat(statesAt(43, LEADERLESS)).containsOnly(State.WAITING);
    assertThat(statesAt(44, LEADERLESS)).containsOnly(State.SKIPPING);
  }

  @Test
  void aShortDenialDoesNotEndTheWaitForALaterOutage() {
    writeFails(0, 0, HEALTHY, new TopicAuthorizationException("replies"));
    assertThat(statesAt(0, HEALTHY)).containsOnly(State.RETRYING);
    writeFails(0, 0, HEALTHY, new TopicAuthorizationException("replies"));
    assertThat(statesAt(4, HEALTHY)).containsOnly(State.SKIPPING);
    awaitingMarkers = Set.of(FIRST);
    assertThat(statesAt(6, HEALTHY)).containsOnly(State.WAITING);
  }

  @Test
  void twoFailedWritesSuspendAPartitionThatLacksReplicas() {
    writeFails(0, 9, ALONE, new TimeoutException());
    writeFails(14, 23, ALONE, new TimeoutException());
    assertThat(statesAt(23, ALONE)).containsOnly(State.SKIPPING);
  }

  @Test
  void aWriteThatSucceedsEndsTheOutage() {
    writeFails(0, 9, HEALTHY, new TimeoutException());
    outages.onWritten(Set.of(FIRST));
    writeFails(30, 39, HEALTHY, new TimeoutException());
    assertThat(statesAt(39, HEALTHY)).containsOnly(State.RETRYING);
  }

  @Test
  void aWriteThatIsDeniedTwiceIsNotWaitedForAndAFencedOneIsNoOutage() {
    writeFails(0, 30, HEALTHY, new ProducerFencedException("fenced"));
    assertThat(statesAt(30, HEALTHY)).containsOnly(State.AVAILABLE);
    writeFails(30, 30, HEALTHY, new TopicAuthorizationException(Set.of("replies")));
    writeFails(30, 30, HEALTHY, new TopicAuthorizationException(Set.of("replies")));
    assertThat(statesAt(30, HEALTHY)).containsOnly(State.SKIPPING);
  }

  @Test
  void aMissingMarkerShowsThatPartitionsWithAsFewReplicasAreDownToo() {
    awaitingMarkers = Set.of(FIRST);
    assertThat(statesAt(0, ALONE, ALONE, NEW_LEADER))
        .containsExactly(State.WAITING, State.WAITING, State.AVAILABLE);
    statesAt(8, ALONE, ALONE);
    statesAt(16, ALONE, ALONE);
    assertThat(statesAt(24, ALONE, ALONE)).containsOnly(State.SKIPPING);

    awaitingMarkers = Set.of();
    assertThat(statesAt(25, ALONE, ALONE)).containsOnly(State.AVAILABLE);
  }

  @Test
  void aTopicIsWatchedForTenMinutesAfterTheLastRequest() {
    statesAt(0, LEADERLESS);
    now = SECONDS.toNanos(599);
    outages.onRequested(Set.of("replies"));
    now = SECONDS.toNanos(1_198);
    outages.onRequested(Set.of());
    assertThat(outages.topics()).containsExactly("replies");

    now = SECONDS.toNanos(1_199);
    outages.onRequested(Set.of());
    assertThat(outages.topics()).isEmpty();
  }

  private void writeFails(int sentAt, int failedAt, Replicas replicas, Exception error) {
    now = SECONDS.toNanos(failedAt);
    outages.onWriteFailed(
        Fixtures.hiddenTopic("replies", replicas), 0, error, SECONDS.toNanos(sentAt));
  }

  private List<State> statesAt(int second, Replicas... partitions) {
    now = SECONDS.toNanos(second);
    TopicMetadata topic = Fixtures.hiddenTopic("replies", partitions);
    outages.update(Map.of("replies", topic), awaitingMarkers);
    return topic.all().stream()
        .map(partition -> outages.stateOf(topic, partition.partition()))
        .toList();
  }
}
