package dev.hideseek.loop.simulation;

import static dev.hideseek.loop.DeliveryGuarantee.AT_LEAST_ONCE;
import static dev.hideseek.loop.DeliveryGuarantee.EXACTLY_ONCE;
import static dev.hideseek.loop.simulation.Scheduler.MILLI;
import static dev.hideseek.loop.simulation.Scheduler.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.loop.DeliveryGuarantee;
import dev.hideseek.loop.LoopHealth;
import dev.hideseek.loop.internal.input.StartPositions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;

/**
 * The run of one seed. First, faults happen while records arrive. Then the faults end, and the loop
 * must catch up and become healthy. The seed also chooses the cluster, the processes, the kinds of
 * faults and their rate.
 */
final class RandomRun {
  /** The health shows a loss or a slow handler for a minute after it has happened. */
  private static final long FINDINGS_EXPIRE = 61 * SECOND;

  /** Each such record takes a second or aborts a batch, so they are sent less often. */
  private static final Set<InputRecord.Kind> COSTLY_KINDS =
      Set.of(InputRecord.Kind.SLOW, InputRecord.Kind.HUGE, InputRecord.Kind.INVALID);

  final Simulation simulation;
  final FaultInjector faults;
  private final Scheduler time;
  private final List<InputRecord.Kind> kinds = new ArrayList<>(List.of(InputRecord.Kind.GOOD));
  private final double replyShare;
  private int faultsLeft;

  private RandomRun(Simulation simulation) {
    this.simulation = simulation;
    time = simulation.time;
    faults = new FaultInjector(simulation);
    kinds.addAll(someOf(InputRecord.Kind.values(), 0.4));
    replyShare = time.oneOf(List.of(0.0, 0.1, 0.8));
    faultsLeft = (int) time.between(5, 300);
  }

  /** Returns the run once it has passed. A failure names the seed, and shows the last events. */
  static RandomRun of(long seed) {
    try (Simulation simulation = new Simulation(seed)) {
      try {
        RandomRun run = new RandomRun(simulation);
        run.chooseCluster();
        run.startProcesses();
        simulation.time.repeat(new ProgressChecker(simulation, run.faults)::check);
        run.injectFaults();
        run.checkRecovery();
        return run;
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("-Dseed=" + seed + " fails: " + e + "\n" + simulation.trace, e);
      }
    }
  }

  private void chooseCluster() {
    ModelKafka kafka = simulation.kafka;
    kafka.useBrokers(time.oneOf(List.of(1, 3, 3, 5)));
    kafka.defaultReplicationFactor = 1 + time.below(Math.min(3, kafka.brokers.size()));
    kafka.defaultMinInsyncReplicas = 1 + time.below(Math.min(2, kafka.defaultReplicationFactor));
    kafka.transactionsV2 = time.chance(0.7);
    kafka.configHidden = time.chance(0.4);
    kafka.fetchOffsets = (int) time.between(2, 500);
    simulation.trace.add("kafka", "starts", kafka);
    simulation.createTopics(1 + time.below(4), 1 + time.below(6));
    simulation.jitter = time.oneOf(List.of(0.0, 0.0, 0.02, 0.02, 0.2));
  }

  private void startProcesses() {
    simulation.skippedHealthChecks = time.chance(0.05) ? 0 : 0.95;
    simulation.handlerNanos = time.between(1_000, 30 * MILLI);
    simulation.properties.put("max.poll.records", (int) time.between(1, 500));
    if (time.chance(0.3)) {
      simulation.properties.put(
          "partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
    }
    if (time.chance(0.3)) {
      // Small batches put several requests in flight at once.
      simulation.properties.put("batch.size", 200);
    }
    List<DeliveryGuarantee> guarantees =
        time.oneOf(
            List.of(
                List.of(EXACTLY_ONCE),
                List.of(EXACTLY_ONCE),
                List.of(AT_LEAST_ONCE),
                List.of(EXACTLY_ONCE, AT_LEAST_ONCE)));
    for (int i = time.below(3); i >= 0; i--) {
      keepRunning(guarantees, 1 + time.below(2), time.chance(0.5) ? "static" + i : null);
    }
  }

  /** Starts a process, and starts another whenever it has ended. */
  private void keepRunning(List<DeliveryGuarantee> guarantees, int threads, String instanceId) {
    LoopProcess[] current = {null};
    time.startThread(
        () -> {
          if (current[0] != null
              && current[0].failure != null
              && !(current[0].failure.getCause() instanceof FaultInjector.HandlerBug)) {
            throw new AssertionError("Unstoppable: " + current[0].failure, current[0].failure);
          }
          try {
            if (current[0] == null || current[0].hasEnded()) {
              current[0] = simulation.start(time.oneOf(guarantees), threads, instanceId);
            }
          } catch (ClusterException e) {
            simulation.trace.add("loop", "cannot start", e.getMessage());
          }
          return Duration.ofNanos(time.between(200 * MILLI, 5 * SECOND));
        });
  }

  private void injectFaults() {
    List<Fault> chosen = someOf(Fault.values(), time.oneOf(List.of(0.05, 0.15, 0.4, 1.0)));
    chosen.add(time.oneOf(List.of(Fault.values())));
    // New records can repair what a fault has left behind, and so hide it.
    int faultsWithoutRecords = time.below(Math.min(faultsLeft, 12));
    long faultGap = time.between(200 * MILLI, 8 * SECOND);
    long recordGap = time.between(faultGap / 4, 2 * faultGap);
    time.repeat(
        () -> {
          if (faultsLeft <= faultsWithoutRecords) {
            return null;
          }
          sendBurst();
          return Duration.ofNanos(time.between(recordGap / 50, 2 * recordGap));
        });
    time.repeat(() -> injectOne(time.oneOf(chosen), faultGap));
    time.await(() -> faultsLeft == 0, Long.MAX_VALUE / 2);
    time.pause(time.between(MILLI, 20 * SECOND) + (time.chance(0.2) ? 70 * SECOND : 0));
    if (time.chance(0.3)) {
      // The faults outlast the retention of the records that they hold up.
      simulation.logs(Simulation.INPUT).forEach(log -> faults.inject(Fault.RETENTION));
    }
    faults.endAll();
  }

  /** Returns the pause before the next fault, or null after the last. */
  private Duration injectOne(Fault fault, long faultGap) {
    if (time.chance(0.3)) {
      faults.injectAtNextWrite(fault);
    } else {
      faults.inject(fault);
    }
    // Only a quiet time shows whether the loop recovers by itself.
    long quiet = time.chance(fault == Fault.INPUT_TOPIC_RECREATED ? 0.05 : 0.002) ? 40 * SECOND : 0;
    return --faultsLeft == 0
        ? null
        : Duration.ofNanos(quiet + time.between(faultGap / 100, 2 * faultGap));
  }

  private void checkRecovery() {
    simulation.await("a lag of 0 after the last fault", 600, simulation::isDrained);
    simulation.await(
        "the end of all freezes and hanging handlers",
        60,
        () ->
            simulation.running().stream()
                .allMatch(
                    process -> process.host.frozenNanos() == 0 && process.hangingHandlers == 0));
    // A request of the health check may still wait for its time-out when the last fault ends.
    runHealthChecks(15 * SECOND);
    time.pause(FINDINGS_EXPIRE);
    runHealthChecks(3 * SECOND);
    // This comes before any new record, whose commit could repair a health that is stuck.
    checkHealth();
    for (PartitionLog log : simulation.logs(Simulation.INPUT)) {
      kinds.forEach(kind -> send(kind, log, null));
    }
    simulation.await("the outcomes of new records", 30, simulation::isDrained);
    time.pause(SECOND);
    checkLosses(simulation.outcomes.check());
    simulation.processes.forEach(LoopProcess::checkCounts);
  }

  private void runHealthChecks(long nanos) {
    simulation.skippedHealthChecks = 0;
    time.pause(nanos);
    simulation.skippedHealthChecks = 1;
  }

  private void checkHealth() {
    assertThat(simulation.isDrained()).as("Drained: the lag stays 0").isTrue();
    for (LoopProcess process : simulation.running()) {
      LoopHealth health = process.health();
      assertThat(health.whyNotReady()).as("why it is not ready after the faults").isNull();
      assertThat(health.whyFailing()).as("why it fails after the faults").isNull();
      assertThat(health.findings()).as("the findings after the faults").isEmpty();
      assertThat(health.lag()).as("the lag that it shows after the faults").isZero();
    }
  }

  /** A deleted topic takes the signs of a loss with it, so only a loss by retention must show. */
  private void checkLosses(List<InputRecord> lost) {
    if (faults.injected.containsKey(Fault.INPUT_TOPIC_RECREATED)
        || faults.injected.containsKey(Fault.FAIL_OVER_TO_A_MIRROR)) {
      return;
    }
    if (!lost.isEmpty() && !simulation.trace.hasWarningFrom(StartPositions.class)) {
      throw new AssertionError("Never silent: there was no warning of the lost " + lost.get(0));
    }
    if (!faults.injected.containsKey(Fault.RETENTION)) {
      simulation.processes.forEach(
          process -> assertThat(process.counts().lostRecords()).as("lost records").isZero());
    }
  }

  /** Some bursts are a transaction that stays open for a while, and may be aborted. */
  private void sendBurst() {
    List<PartitionLog> logs =
        simulation.logs(Simulation.INPUT).stream().filter(PartitionLog::isWritable).toList();
    if (logs.isEmpty()) {
      return;
    }
    ModelTransaction transaction = time.chance(0.15) ? new ModelTransaction() : null;
    for (long i = time.between(1, 12); i > 0; i--) {
      InputRecord.Kind kind = time.chance(0.6) ? InputRecord.Kind.GOOD : time.oneOf(kinds);
      boolean isCostly = COSTLY_KINDS.contains(kind);
      send(
          isCostly && time.chance(0.9) ? InputRecord.Kind.GOOD : kind,
          time.oneOf(logs),
          transaction);
    }
    if (transaction != null) {
      boolean commit = time.chance(0.6);
      time.after(
          time.between(MILLI, 2 * SECOND),
          () -> simulation.kafka.transactions.end(transaction, commit));
    }
  }

  private void send(InputRecord.Kind kind, PartitionLog log, ModelTransaction transaction) {
    String key = time.chance(0.8) ? "key" + time.below(5) : null;
    boolean wantsReply = time.chance(replyShare) && kind != InputRecord.Kind.LARGE;
    String replyTopic = wantsReply ? time.oneOf(Simulation.REPLY_TOPICS) : null;
    simulation.input.send(kind, log, key, replyTopic, transaction);
  }

  private <T> List<T> someOf(T[] all, double share) {
    return new ArrayList<>(Stream.of(all).filter(one -> time.chance(share)).toList());
  }
}
