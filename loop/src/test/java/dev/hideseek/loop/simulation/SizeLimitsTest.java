package dev.hideseek.loop.simulation;

import static dev.hideseek.loop.DeliveryGuarantee.EXACTLY_ONCE;
import static dev.hideseek.loop.simulation.InputRecord.Kind.BAD;
import static dev.hideseek.loop.simulation.InputRecord.Kind.HUGE;
import static dev.hideseek.loop.simulation.InputRecord.Kind.LARGE;
import static dev.hideseek.loop.simulation.Scheduler.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.loop.DeliveryGuarantee;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.internal.output.OutcomeSender;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A size limit costs only the records that are over it. A visible one costs no transaction. */
class SizeLimitsTest extends ScriptedSimulation {
  @BeforeEach
  void createTopics() {
    simulation.createTopics(1, 1);
    outcomes.outputWasLimited = true;
  }

  @Test
  void anOutputOverTheTopicsLimitIsADeadLetterThatNamesTheLimit() {
    kafka.topics.get(Simulation.OUTPUT).maxBytes = 1_000;

    assertThat(errorMessageForALargeRecord()).contains("1000", "max.message.bytes");
    assertThat(simulation.processes.get(0).host.lastProducerConfig)
        .containsEntry("batch.size", 500);
  }

  @Test
  void anOutputOverTheProducersLimitNamesThatLimit() {
    simulation.properties.put("max.request.size", 2_000);

    assertThat(errorMessageForALargeRecord()).endsWith("raise max.request.size");
  }

  @Test
  void aCompactedOutputTopicGetsOnlyRecordsWithAKey() {
    kafka.topics.get(Simulation.OUTPUT).compacted = true;

    assertThat(errorMessageForALargeRecord()).contains("compacted");
    awaitOutput(input.send(LARGE, 0), 1);
  }

  @Test
  void aReplyOverItsTopicsLimitIsSkipped() {
    kafka.topics.get("replies-a").maxBytes = 80;
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);

    awaitOutput(sendWithReplyTo("replies-a"), 1);

    assertThat(process.counts().skippedReplies()).isOne();
    assertThat(process.counts().failures()).isZero();
    assertThat(simulation.trace.hasWarningFrom(OutcomeSender.class)).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void aRecordWhoseOutputIsTooLargeForItsReplyTopicTooGetsTheErrorAsItsReply(
      DeliveryGuarantee guarantee) {
    kafka.configHidden = true;
    startAndWarmUp(guarantee);
    // The reply is rejected first, because the output has to wait.
    simulation.logs(Simulation.OUTPUT).get(0).online = false;
    InputRecord record = input.send(HUGE, inputLog(0), "key", "replies-a", null);
    time.pause(SECOND);
    simulation.logs(Simulation.OUTPUT).get(0).online = true;

    drain(15);

    assertThat(outcomes.hasReply(record)).isTrue();
  }

  @Test
  void deadLettersGoToATopicWithALowLimitAFewAtATime() {
    kafka.topics.get(Simulation.DEAD_LETTERS).maxBytes = 1_000;
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    long before = process.host.writes;

    send(20, BAD, 0);
    drain(1);

    assertThat(process.host.writes - before).isGreaterThanOrEqualTo(10);
    assertThat(process.counts().failures()).isZero();
  }

  @Test
  void aHiddenLimitIsLearnedFromAnErrorAndForgottenAfterFiveMinutes() {
    kafka.configHidden = true;
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    kafka.topics.get(Simulation.OUTPUT).maxBytes = 1_000;
    for (int i = 0; i < 3; i++) {
      input.send(LARGE, 0);
      drain(1);
    }
    assertThat(process.counts().deadLetters("undeliverable")).isEqualTo(3);
    assertThat(process.counts().aborts()).isOne();

    kafka.topics.get(Simulation.OUTPUT).maxBytes = ModelTopic.DEFAULT_MAX_BYTES;
    time.pause(301 * SECOND);

    awaitOutput(input.send(LARGE, 0), 1);
  }

  @Test
  void aDeadLetterThatCannotBeWrittenStopsTheLoopAndIsNotCommitted() {
    kafka.configHidden = true;
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    kafka.topics.get(Simulation.DEAD_LETTERS).maxBytes = 100;
    input.send(BAD, 0).mayBeLost = true;

    simulation.await("the stop", 5, process::hasEnded);

    assertThat(process.failure)
        .isInstanceOf(LoopException.class)
        .hasMessageContaining("input-0 offset 1");
    assertThat(simulation.isDrained()).isFalse();
  }

  @ParameterizedTest
  @EnumSource
  void aDeadLetterIsTruncatedToALimitThatTheTopicDoesNotShow(DeliveryGuarantee guarantee) {
    LoopProcess process = startAndWarmUp(guarantee);
    kafka.topics.get(Simulation.DEAD_LETTERS).unlistedMaxBytes = 1_000;
    input.send(BAD, 0).entry.record().headers().add("padding", new byte[3_000]);

    drain(5);

    assertThat(process.counts().deadLetters()).isOne();
  }

  /** The record has no key. */
  private String errorMessageForALargeRecord() {
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    input.send(LARGE, inputLog(0), null, null, null);
    drain(1);
    assertThat(process.counts().failures()).isZero();
    return OutcomeChecker.header(
        outcomes.read(Simulation.DEAD_LETTERS).get(0), "hideseek.error.message");
  }
}
