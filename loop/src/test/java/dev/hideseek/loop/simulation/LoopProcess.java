package dev.hideseek.loop.simulation;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.loop.Handler;
import dev.hideseek.loop.LoopCounts;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.LoopHealth;
import dev.hideseek.loop.internal.config.WorkerConfig;
import dev.hideseek.loop.internal.runtime.LoopComponents;
import dev.hideseek.loop.internal.worker.Worker;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;

/** One process of the loop, from its start to its end: the real components on simulated threads. */
final class LoopProcess {
  final ModelHost host;

  /** A test adds handlers here. Each replaces one call of the process's own handlers. */
  final Queue<Handler> nextHandlerCalls = new ArrayDeque<>();

  private final Simulation simulation;
  private final LoopComponents components;
  private final String name;
  private boolean running = true;
  private int workers;
  private long outcomesSeenByListener;

  int hangingHandlers;

  /** What has stopped the loop, or null. */
  RuntimeException failure;

  LoopProcess(Simulation simulation, List<WorkerConfig> configs) {
    this.simulation = simulation;
    host = new ModelHost(simulation.kafka, simulation.trace);
    host.jitter = simulation.jitter;
    components =
        new LoopComponents(
            configs,
            () -> new ModelHandler(simulation, host, nextHandlerCalls),
            host,
            () -> running);
    components.addCommitListener(batch -> outcomesSeenByListener += batch.outcomes());
    name = configs.get(0).name();
    workers = configs.size();
    components.workers().forEach(worker -> startThread(() -> step(worker)));
    components
        .backgroundTasks()
        .forEach((taskName, task) -> startThread(() -> runTask(taskName, task)));
  }

  void stop() {
    running = false;
  }

  boolean isRunning() {
    return running && host.alive;
  }

  boolean hasEnded() {
    return workers == 0 || !host.alive;
  }

  LoopHealth health() {
    return components.monitor().health(isRunning());
  }

  LoopCounts counts() {
    return components.monitor().counts();
  }

  /** Compares the counts with the commits that Kafka has acknowledged, and looks for leaks. */
  void checkCounts() {
    LoopCounts counts = counts();
    long outcomes = counts.published() + counts.deadLetters();
    assertThat(List.of(counts.commits(), outcomes, outcomesSeenByListener))
        .as("the commits, the outcomes, and the outcomes that the listener has seen")
        .containsExactly(
            host.acknowledgedCommits, host.acknowledgedOutcomes, host.acknowledgedOutcomes);
    assertThat(host.producersOpen)
        .as("open producers")
        .isLessThanOrEqualTo(host.alive ? 2 * workers : Integer.MAX_VALUE);
    assertThat(host.unstableOffsetWarnings).as("warnings of Kafka's admin client").isZero();
  }

  @Override
  public String toString() {
    return name;
  }

  /** As in a real loop, a worker that cannot go on stops the other workers too. */
  private Duration step(Worker worker) {
    try {
      if (running) {
        return worker.step();
      }
      commitBeforeClosing(worker);
    } catch (LoopException | ClusterException | ConfigException fatal) {
      host.requireAlive();
      host.trace.add("loop", "stops", fatal);
      failure = requireNonNullElse(failure, fatal);
      running = false;
    }
    worker.close();
    workers--;
    return null;
  }

  private void commitBeforeClosing(Worker worker) {
    try {
      worker.commitBeforeClosing();
    } catch (KafkaException repeatedByTheNextStart) {
      host.trace.add("loop", "fails its last commit", repeatedByTheNextStart.getMessage());
    }
  }

  private Duration runTask(String taskName, Supplier<Duration> task) {
    if (!running) {
      return null;
    }
    // The other tasks affect the processing, so they always run.
    boolean isHealthCheck = taskName.equals("watcher") || taskName.equals("quotas");
    return isHealthCheck && host.time.chance(simulation.skippedHealthChecks)
        ? Duration.ofSeconds(2)
        : task.get();
  }

  private void startThread(Supplier<Duration> step) {
    host.time.startThread(
        () -> {
          long frozen = host.frozenNanos();
          return !host.alive ? null : frozen > 0 ? Duration.ofNanos(frozen) : step.get();
        });
  }
}
