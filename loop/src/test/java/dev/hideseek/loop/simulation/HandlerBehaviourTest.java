package dev.hideseek.loop.simulation;

import static dev.hideseek.loop.DeliveryGuarantee.EXACTLY_ONCE;
import static dev.hideseek.loop.simulation.InputRecord.Kind.GOOD;
import static dev.hideseek.loop.simulation.InputRecord.Kind.HUGE;
import static dev.hideseek.loop.simulation.InputRecord.Kind.RETRIED;
import static dev.hideseek.loop.simulation.InputRecord.Kind.SLOW;
import static dev.hideseek.loop.simulation.Scheduler.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.loop.DeliveryGuarantee;
import dev.hideseek.loop.Handler;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.internal.monitor.WorkerReporter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Handlers that fail, are slow, keep asking for retries, or return what cannot be published. */
class HandlerBehaviourTest extends ScriptedSimulation {
  @BeforeEach
  void createTopics() {
    simulation.createTopics(2, 1);
  }

  static Stream<Arguments> failingHandlers() {
    Map<String, Handler> handlers = new LinkedHashMap<>();
    handlers.put("returns null", record -> null);
    handlers.put(
        "throws a checked exception",
        record -> {
          throw new IOException("no disk");
        });
    handlers.put(
        "throws a retriable Kafka exception",
        record -> {
          throw new TimeoutException("not ours");
        });
    handlers.put(
        "throws an error",
        record -> {
          throw new StackOverflowError();
        });
    return Stream.of(DeliveryGuarantee.values())
        .flatMap(
            guarantee ->
                handlers.entrySet().stream()
                    .map(one -> Arguments.of(guarantee, Named.of(one.getKey(), one.getValue()))));
  }

  @ParameterizedTest
  @MethodSource("failingHandlers")
  void aHandlerThatFailsStopsTheLoopAtThatRecordAndARestartSkipsNothing(
      DeliveryGuarantee guarantee, Handler failing) {
    LoopProcess process = startAndWarmUp(guarantee);
    outcomes.repeatsAllowed = false;
    process.nextHandlerCalls.addAll(
        List.of(ModelHandler::upperCase, ModelHandler::upperCase, failing));
    send(5, GOOD, 1);

    simulation.await("the stop", 1, process::hasEnded);
    time.pause(SECOND);

    assertThat(process.failure)
        .isInstanceOf(LoopException.class)
        .hasMessageContaining("topic input, partition 1, offset 3");
    assertThat(process.health().isAlive()).isFalse();
    assertThat(kafka.group.offsets.get(inputLog(1).name).offset()).isEqualTo(3);
    assertThat(outcomes.read(Simulation.OUTPUT)).hasSize(4);
    simulation.start(guarantee);
    drain(2);
  }

  @ParameterizedTest
  @EnumSource
  void aHandlerThatTakesASecondForEachRecordCommitsInSmallBatches(DeliveryGuarantee guarantee) {
    LoopProcess process = startAndWarmUp(guarantee);
    send(400, SLOW, 0);
    time.pause(10 * SECOND);

    assertThat(awaitOutput(input.send(GOOD, 1), 5))
        .as("the other partition's wait")
        .isLessThan(4_000);
    drain(420);

    assertThat(process.host.largestCommit).isLessThanOrEqualTo(2);
    assertThat(process.counts().failures()).isZero();
    assertThat(process.health().findings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void aHandlerThatBecomesSlowInTheMiddleOfAPollCommitsInSmallBatches(DeliveryGuarantee guarantee) {
    LoopProcess process = startAndWarmUp(guarantee);
    process.nextHandlerCalls.add(ModelHandler::upperCase);
    send(30, SLOW, 0);

    drain(40);

    assertThat(process.host.largestCommit).isLessThanOrEqualTo(2);
    assertThat(process.counts().failures()).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void aSlowHandlerDoesNotHoldUpARebalance(DeliveryGuarantee guarantee) {
    LoopProcess first = startAndWarmUp(guarantee);
    outcomes.repeatsAllowed = false;
    send(30, SLOW, 0);
    send(30, SLOW, 1);
    time.pause(2 * SECOND);

    LoopProcess second = simulation.start(guarantee);
    simulation.await("the second process to work", 5, () -> second.counts().published() > 0);
    drain(40);

    assertThat(first.counts().failures() + second.counts().failures()).isZero();
  }

  @Test
  void aHandlerThatIsTooSlowForTheTransactionIsNamedInTheHealth() {
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    Handler tooSlow =
        record -> {
          process.host.pause(25 * SECOND);
          return ModelHandler.upperCase(record);
        };
    process.nextHandlerCalls.addAll(List.of(ModelHandler::upperCase, tooSlow));
    send(2, GOOD, 1);

    simulation.await(
        "the finding", 12, () -> process.health().findings().containsKey("slow-handler"));
    assertThat(process.health().whyFailing()).contains("topic input, partition 1, offset 2");
    assertThat(simulation.trace.hasWarningFrom(WorkerReporter.class)).isTrue();

    drain(30);
    assertThat(process.counts().aborts()).isOne();
    simulation.await("the finding to end", 70, () -> process.health().findings().isEmpty());
  }

  @ParameterizedTest
  @EnumSource
  void endlessRetriesHoldUpOnlyTheirPartitionAndAreNamedInTheHealth(DeliveryGuarantee guarantee) {
    LoopProcess process = startAndWarmUp(guarantee);
    simulation.dependencyDown = true;
    InputRecord before = input.send(GOOD, 0);
    InputRecord retried = input.send(RETRIED, 0);
    InputRecord behind = input.send(GOOD, 0);

    assertThat(awaitOutput(before, 1)).isLessThan(15);
    for (int i = 0; i < 20; i++) {
      time.pause(20 * SECOND);
      assertThat(awaitOutput(input.send(GOOD, 1), 1)).isLessThan(15);
    }

    assertThat(behind.handledAt).isEmpty();
    assertThat(retried.handledAt).as("two attempts a second").hasSizeBetween(700, 850);
    assertThat(process.health().whyNotReady()).contains(ModelHandler.RETRY_REASON);
    assertThat(process.counts().aborts()).isZero();
    simulation.dependencyDown = false;
    drain(2);
    assertThat(process.health().whyNotReady()).isNull();
  }

  @Test
  void theLoopIsReadyAgainWhenRetentionDeletesTheRecordThatItRetries() {
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    simulation.dependencyDown = true;
    input.send(RETRIED, 0).mayBeLost = true;
    simulation.await("unreadiness", 20, () -> process.health().whyNotReady() != null);

    inputLog(0).start = inputLog(0).end();

    simulation.await("readiness", 1, () -> process.health().whyNotReady() == null);
    assertThat(process.counts().lostRecords()).isOne();
  }

  @Test
  void recordsThatArePrefetchedDoNotWaitOneAfterTheOther() {
    LoopProcess process = startAndWarmUp(EXACTLY_ONCE);
    send(200, RETRIED, 0);

    assertThat(drain(3)).isLessThan(500);
    assertThat(process.counts().failures()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "EXACTLY_ONCE, false",
    "EXACTLY_ONCE, true",
    "AT_LEAST_ONCE, false",
    "AT_LEAST_ONCE, true"
  })
  void aHugeValueBecomesADeadLetterAndTheLoopGoesOn(
      DeliveryGuarantee guarantee, boolean configHidden) {
    kafka.configHidden = configHidden;
    LoopProcess process = startAndWarmUp(guarantee);
    send(3, HUGE, 0);

    awaitOutput(input.send(GOOD, 0), 2);
    drain(1);

    assertThat(process.counts().deadLetters("undeliverable")).isEqualTo(3);
    assertThat(process.counts().aborts()).isEqualTo(configHidden ? 1 : 0);
  }
}
