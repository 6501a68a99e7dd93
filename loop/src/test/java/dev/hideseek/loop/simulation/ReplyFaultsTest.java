package dev.hideseek.loop.simulation;

import static dev.hideseek.loop.DeliveryGuarantee.AT_LEAST_ONCE;
import static dev.hideseek.loop.DeliveryGuarantee.EXACTLY_ONCE;
import static dev.hideseek.loop.simulation.InputRecord.Kind.GOOD;
import static dev.hideseek.loop.simulation.InputRecord.Kind.INVALID;
import static dev.hideseek.loop.simulation.Scheduler.MILLI;
import static dev.hideseek.loop.simulation.Scheduler.SECOND;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.loop.DeliveryGuarantee;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Which replies a fault costs, and for how long a reply topic can hold up the outcomes. */
class ReplyFaultsTest extends ScriptedSimulation {
  private static final String REPLIES = "replies-a";

  @ParameterizedTest
  @CsvSource({
    // the guarantee, the replication factor, and the seconds until the partition has a leader again
    "EXACTLY_ONCE, 3, 9", "EXACTLY_ONCE, 3, 19", "EXACTLY_ONCE, 1, 19",
    "AT_LEAST_ONCE, 3, 9", "AT_LEAST_ONCE, 3, 19", "AT_LEAST_ONCE, 1, 19"
  })
  void aBrokersCrashCostsNoReply(DeliveryGuarantee guarantee, int replicas, int seconds) {
    kafka.useBrokers(5);
    kafka.defaultReplicationFactor = replicas;
    simulation.createTopics(1, 1);
    ModelBroker leader = kafka.brokers.get(1);
    LoopProcess process = startAndWarmUp(guarantee);
    sendRepliesFor(30, simulation.logs(REPLIES).get(1));
    time.pause(SECOND);

    kafka.crash(leader, replicas > 1 ? seconds * SECOND : ModelKafka.BROKER_SESSION_TIMEOUT);
    time.pause(seconds * SECOND + MILLI);
    if (replicas == 1) {
      kafka.restart(leader);
    }
    time.pause(30 * SECOND);

    drain(1);
    assertThat(process.counts().skippedReplies()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aPartitionWithOneOfThreeReplicasInSyncGetsItsRepliesThoughItsSettingsAreHidden(
      DeliveryGuarantee guarantee) {
    kafka.useBrokers(5);
    kafka.defaultReplicationFactor = 2;
    kafka.configHidden = true;
    simulation.createTopics(1, 1);
    PartitionLog log = simulation.logs(REPLIES).get(0);
    log.addingReplicas = List.of(kafka.brokers.get(4));
    kafka.setLagging(kafka.brokers.get(1), true);
    LoopProcess process = startAndWarmUp(guarantee);

    InputRecord record = input.send(GOOD, inputLog(0), keyOf(log), REPLIES, null);

    simulation.await("the reply", 1, () -> outcomes.hasReply(record));
    drain(1);
    assertThat(process.counts().failures()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "EXACTLY_ONCE, false",
    "EXACTLY_ONCE, true",
    "AT_LEAST_ONCE, false",
    "AT_LEAST_ONCE, true"
  })
  void tooFewInSyncReplicasDelayTheOutcomesOnceAndCostRepliesOnlyWhileTheyLast(
      DeliveryGuarantee guarantee, boolean configHidden) {
    kafka.useBrokers(5);
    kafka.defaultReplicationFactor = 2;
    kafka.configHidden = configHidden;
    simulation.createTopics(1, 1);
    kafka.topics.get(REPLIES).minInsyncReplicas = 2;
    PartitionLog log = simulation.logs(REPLIES).get(0);
    LoopProcess process = startAndWarmUp(guarantee);

    kafka.setLagging(kafka.brokers.get(1), true);
    input.send(GOOD, inputLog(0), keyOf(log), REPLIES, null);
    drain(30);
    input.send(GOOD, inputLog(0), keyOf(log), REPLIES, null);
    drain(1);
    kafka.setLagging(kafka.brokers.get(1), false);
    time.pause(3 * SECOND);
    InputRecord afterwards = input.send(GOOD, inputLog(0), keyOf(log), REPLIES, null);

    simulation.await("the reply", 1, () -> outcomes.hasReply(afterwards));
    drain(1);
    assertThat(process.counts().skippedReplies()).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource
  void aReplyToATopicThatWasJustDeletedHoldsOthersUpForUnderThreeSeconds(
      DeliveryGuarantee guarantee) {
    simulation.createTopics(2, 1);
    LoopProcess process = startAndWarmUp(guarantee);
    // In the first round only one of the worker's two producers knows the topic.
    for (int earlierReplies = 1; earlierReplies <= 2; earlierReplies++) {
      for (int i = 0; i < earlierReplies; i++) {
        awaitOutput(sendWithReplyTo(REPLIES), 1);
      }
      drain(1);
      kafka.delete(REPLIES);
      sendWithReplyTo(REPLIES);

      awaitOutput(input.send(GOOD, 0), 3);
      drain(3);
      kafka.create(REPLIES, 2);
      time.pause(11 * SECOND);
    }
    assertThat(process.counts().skippedReplies()).isEqualTo(2);
  }

  @Test
  void aReplyTopicThatIsDeletedAfterItsRepliesWereWrittenFailsNothing() {
    simulation.createTopics(2, 1);
    LoopProcess process = startAndWarmUp(AT_LEAST_ONCE);
    for (int i = 0; i < 400; i++) {
      time.after(
          i * 10L * MILLI,
          () -> sendWithReplyTo(kafka.topics.containsKey(REPLIES) ? REPLIES : null));
    }
    time.pause(1_995 * MILLI);
    kafka.delete(REPLIES);
    time.pause(3 * SECOND);

    assertThat(process.counts().failures()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void anOutageThatHitsAReplyFirstCostsNoReply(DeliveryGuarantee guarantee) {
    simulation.createTopics(2, 1);
    LoopProcess process = startAndWarmUp(guarantee);
    awaitOutput(sendWithReplyTo(REPLIES), 1);
    atNextRequest(process, "produce", ModelHost.RequestFault.NONE, () -> kafka.reachable = false);
    sendWithReplyTo(REPLIES);

    time.pause(40 * SECOND);
    kafka.reachable = true;

    drain(20);
    assertThat(process.counts().aborts()).isPositive();
    assertThat(process.counts().skippedReplies()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void repliesFlowAgainSoonAfterAnAclThatDeniedOneWriteIsRemoved(DeliveryGuarantee guarantee) {
    simulation.createTopics(1, 1);
    LoopProcess process = startAndWarmUp(guarantee);
    denyRepliesAtNextWrite(process);
    sendWithReplyTo(REPLIES);
    simulation.await("the denied write", 1, () -> process.counts().aborts() > 0);
    kafka.deniedTopics.clear();
    time.pause(6 * SECOND);

    InputRecord afterwards = sendWithReplyTo(REPLIES);

    simulation.await("the reply", 1, () -> outcomes.hasReply(afterwards));
  }

  @Test
  void anOldFailedWriteDoesNotShortenTheWaitForALaterOutageOfItsPartition() {
    simulation.createTopics(2, 1);
    LoopProcess process = startAndWarmUp(AT_LEAST_ONCE);
    // A reply with no key times out once, and its retry goes to the other partition.
    List<PartitionLog> logs = simulation.logs(REPLIES);
    kafka.topics.get(REPLIES).rejectsWrites = true;
    input.send(GOOD, inputLog(0), null, REPLIES, null);
    simulation.await("the time-out", 10, () -> process.counts().aborts() > 0);
    kafka.topics.get(REPLIES).rejectsWrites = false;
    drain(5);
    time.pause(60 * SECOND);

    logs.forEach(log -> log.online = false);
    time.pause(2 * SECOND);
    logs.forEach(
        log -> input.send(GOOD, inputLog(log.name.partition()), keyOf(log), REPLIES, null));
    time.pause(5 * SECOND);
    logs.forEach(log -> log.online = true);

    drain(5);
    assertThat(process.counts().skippedReplies()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aDeniedReplyTopicCostsNoReplyOnAnotherTopic(DeliveryGuarantee guarantee) {
    simulation.createTopics(1, 1);
    LoopProcess process = startAndWarmUp(guarantee);
    denyRepliesAtNextWrite(process);
    sendWithReplyTo(REPLIES);
    sendWithReplyTo("replies-b");
    drain(1);

    InputRecord next = sendWithReplyTo("replies-b");

    simulation.await("the reply", 1, () -> outcomes.hasReply(next));
  }

  @Test
  void anotherWorkersFailureDoesNotProlongTheWaitForADeletedReplyTopic() {
    simulation.createTopics(2, 1);
    LoopProcess process = simulation.start(EXACTLY_ONCE, 2, null);
    awaitOutput(sendWithReplyTo(REPLIES), 5);
    time.pause(SECOND);
    long aborts = process.counts().aborts();
    kafka.delete(REPLIES);
    InputRecord late = sendWithReplyTo(REPLIES);
    time.after(50 * MILLI, () -> input.send(INVALID, 1));

    awaitOutput(late, 3);
    drain(1);
    assertThat(process.counts().aborts() - aborts).isEqualTo(2);
  }

  @Test
  void aMarkerThatAReplyPartitionCannotTakeDoesNotBlockTheWorker() {
    simulation.createTopics(2, 1);
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    Runnable takeOffline = () -> simulation.logs(REPLIES).forEach(log -> log.online = false);
    atNextRequest(process, "commit", ModelHost.RequestFault.NONE, takeOffline);

    awaitOutput(sendWithReplyTo(REPLIES), 1);

    // Each of the worker's two producers gets a turn.
    for (int i = 0; i < 3; i++) {
      awaitOutput(input.send(GOOD, 0), 12);
    }
  }

  @ParameterizedTest
  @CsvSource({"9, 2", "20, 5"})
  void repeatedPausesOfTheProcessCostNoReply(int pauseSeconds, int pauses) {
    simulation.createTopics(1, 1);
    LoopProcess process = startAndWarmUp(AT_LEAST_ONCE);
    PartitionLog log = simulation.logs(REPLIES).get(0);
    // The outcome is acknowledged each time, and the reply expires while the process stands still.
    kafka.topics.get(REPLIES).rejectsWrites = true;
    InputRecord record = input.send(GOOD, inputLog(0), keyOf(log), REPLIES, null);
    for (int pause = 1; pause <= pauses; pause++) {
      long aborts = process.counts().aborts();
      time.pause(5 * SECOND);
      process.host.freeze(pauseSeconds * SECOND);
      simulation.await("the time-out", 30, () -> process.counts().aborts() > aborts);
    }
    kafka.topics.get(REPLIES).rejectsWrites = false;

    simulation.await("the reply", 5, () -> outcomes.hasReply(record));
    drain(1);
  }

  private void denyRepliesAtNextWrite(LoopProcess process) {
    atNextRequest(
        process,
        "produce",
        ModelHost.RequestFault.NONE,
        () -> {
          kafka.deniedTopics.add(REPLIES);
          simulation.replyOutages.observe();
        });
  }

  /** Sends ten records a second whose replies go to this partition. */
  private void sendRepliesFor(int seconds, PartitionLog replyLog) {
    String key = keyOf(replyLog);
    for (int i = 0; i < 10 * seconds; i++) {
      time.after(i * 100L * MILLI, () -> input.send(GOOD, inputLog(0), key, REPLIES, null));
    }
  }

  private static String keyOf(PartitionLog log) {
    return IntStream.range(0, 100)
        .mapToObj(i -> "key" + i)
        .filter(key -> log.topic.logOf(key.getBytes(UTF_8)).equals(log))
        .findFirst()
        .orElseThrow();
  }
}
