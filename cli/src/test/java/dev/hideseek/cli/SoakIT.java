package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The long run: random faults, seeded, on three brokers and three processors. */
@EnabledIfSystemProperty(
    named = "soak",
    matches = "\\d+",
    disabledReason = "takes long; give a seed with -Dsoak=1")
class SoakIT {
  private static final int FAULTS = Integer.getInteger("soak.faults", 100);
  private static final int QUERIES = Integer.getInteger("soak.queries", 10_000_000);

  private enum Fault {
    KILL_PROCESSOR,
    STOP_PROCESSOR,
    FREEZE_PROCESSOR,
    KILL_BROKER,
    FREEZE_BROKER
  }

  private final Random random = new Random(Long.getLong("soak"));
  private final List<ChildProcess> processors = new ArrayList<>();

  @AfterEach
  void stopProcessors() {
    processors.forEach(ChildProcess::close);
  }

  @Test
  void everyGuaranteeHoldsThroughRandomFaults(@TempDir Path folder) throws Exception {
    try (BrokerProcesses brokers = new BrokerProcesses(folder, 3, BrokerProcesses.SMALL_JVM);
        Pipeline pipeline = new Pipeline(brokers.address(), 6);
        Feed feed = new Feed(pipeline, 10_000)) {
      for (List<String> identity :
          List.of(
              List.of("--instance-id", "a"), List.of("--instance-id", "b"), List.<String>of())) {
        processors.add(
            new Hideseek("serve", "--threads", 1, identity, pipeline.groupFlags()).start());
      }
      long start = System.nanoTime();
      Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
      BrokerFaultsIT.awaitProgress(pipeline, feed);
      for (int number = 1; number <= FAULTS || feed.sent() < QUERIES; number++) {
        Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
        System.out.printf(
            "%5d s  fault %3d  %-16s after %,d queries%n",
            (System.nanoTime() - start) / 1_000_000_000, number, fault, feed.sent());
        inject(fault, processors.get(random.nextInt(3)), brokers.node(random.nextInt(3)));
        counts.merge(fault, 1, Integer::sum);
        awaitRecovery(pipeline);
      }
      System.out.println(feed.assertGuaranteesHeld() + " through " + counts);
    }
  }

  private void inject(Fault fault, ChildProcess processor, ChildProcess broker) throws Exception {
    switch (fault) {
      case KILL_PROCESSOR -> processor.restart();
      case STOP_PROCESSOR -> {
        processor.signal("TERM");
        // A JVM that is still starting has no handler yet.
        assertThat(processor.awaitExit()).isIn(0, 143);
        processor.restart();
      }
      case FREEZE_PROCESSOR -> freeze(processor);
      case KILL_BROKER -> broker.restart();
      case FREEZE_BROKER -> freeze(broker);
    }
  }

  /**
   * The pause is the fault: some end before the 10 s session and transaction time-outs, some after.
   */
  private void freeze(ChildProcess process) throws Exception {
    process.signal("STOP");
    Thread.sleep(500 + random.nextInt(14_000));
    process.signal("CONT");
  }

  /**
   * Waits for full replicas, as losing two of three would be Kafka's fault, and for new commits.
   */
  private void awaitRecovery(Pipeline pipeline) {
    AtomicLong before = new AtomicLong(-1);
    Wait.throughOutage(
        "recovery",
        Duration.ofMinutes(5),
        () -> {
          processors.forEach(
              processor ->
                  assertThat(processor.isAlive()).as("alive, with %s", processor.err()).isTrue());
          before.compareAndSet(-1, pipeline.committed());
          return pipeline.committed() > before.get() + 10_000
              && Stream.concat(
                      pipeline.topics().all().stream(),
                      Stream.of("__consumer_offsets", "__transaction_state"))
                  .flatMap(topic -> pipeline.describe(topic).partitions().stream())
                  .allMatch(partition -> partition.isr().size() == 3);
        });
  }
}
