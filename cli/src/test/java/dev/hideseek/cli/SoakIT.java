package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.AppInfoParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * The long run, on three brokers and three processors. Two series of seeded faults run side by
 * side, one in the processes and one in the network, so that faults also overlap.
 */
@EnabledIfSystemProperty(
    named = "soak",
    matches = "\\d+",
    disabledReason = "takes long; give a seed with -Dsoak=1")
class SoakIT {
  private static final int FAULTS = Integer.getInteger("soak.faults", 200);
  private static final int QUERIES = Integer.getInteger("soak.queries", 10_000_000);
  private static final int PER_SECOND = Integer.getInteger("soak.rate", 10_000);
  private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(5);

  /** The last processor has no instance id, so it comes back as a new member with new producers. */
  private static final List<String> CLIENT_IDS = List.of("first", "second", "third");

  private final long seed = Long.getLong("soak");
  private final List<ChildProcess> processors = new ArrayList<>();
  private final ExecutorService background = Executors.newSingleThreadExecutor();
  private final FaultLog processLog = new FaultLog();
  private final FaultLog networkLog = new FaultLog();
  private volatile boolean processFaultsEnded;

  @AfterEach
  void stop() {
    background.shutdownNow();
    processors.forEach(ChildProcess::close);
  }

  @Test
  void everyGuaranteeHoldsThroughRandomFaults(@TempDir Path folder) throws Exception {
    try (BrokerProcesses brokers = new BrokerProcesses(folder, 3, BrokerProcesses.SMALL_JVM);
        Pipeline pipeline = new Pipeline(brokers.address(), 6);
        Feed feed = new Feed(pipeline, PER_SECOND)) {
      for (String name : CLIENT_IDS) {
        List<String> identity = processors.size() < 2 ? List.of("--instance-id", name) : List.of();
        // The time-out lets a processor start in the middle of a fault.
        processors.add(
            new Hideseek(
                    "serve",
                    "--threads",
                    1,
                    "--timeout",
                    "5m",
                    "--command-property",
                    "client.id=" + name,
                    identity,
                    pipeline.groupFlags(brokers.proxy().address()))
                .start());
      }
      BrokerFaultsIT.awaitProgress(pipeline, feed);

      NetworkFaults network =
          new NetworkFaults(brokers.proxy(), CLIENT_IDS, new Dice(~seed), networkLog);
      Future<?> networkSeries =
          background.submit(
              () -> {
                while (!processFaultsEnded || networkLog.count() < processLog.count()) {
                  network.injectNext();
                  awaitCommits(pipeline);
                }
                return null;
              });
      ProcessFaults faults = new ProcessFaults(processors, brokers, new Dice(seed), processLog);
      while (!networkSeries.isDone()
          && (2 * processLog.count() < FAULTS || feed.sent() < QUERIES)) {
        faults.injectNext();
        awaitCommits(pipeline);
        awaitFullReplicas(pipeline);
        assertProcessorsLive();
        Wait.until(
            "the network to have had half of the faults",
            RECOVERY_LIMIT,
            () -> networkLog.count() >= processLog.count() || networkSeries.isDone());
        System.out.printf("%,d queries sent%n", feed.sent());
      }
      processFaultsEnded = true;
      networkSeries.get();

      System.out.printf(
          "Kafka %s, seed %d%nIn the processes: %s%nIn the network: %s%n",
          AppInfoParser.getVersion(), seed, processLog, networkLog);
      System.out.println(feed.assertGuaranteesHeld());
      assertProcessorsLive();
    }
  }

  private void assertProcessorsLive() {
    for (ChildProcess processor : processors) {
      assertThat(processor.isAlive()).as("alive, with %s", processor.err()).isTrue();
    }
  }

  private static void awaitCommits(Pipeline pipeline) {
    AtomicLong before = new AtomicLong(-1);
    Wait.throughOutage(
        "new commits",
        RECOVERY_LIMIT,
        () -> {
          long committed = pipeline.committed();
          before.compareAndSet(-1, committed);
          return committed > before.get() + PER_SECOND / 2;
        });
  }

  /** Kafka promises nothing once two replicas of three are lost. */
  private static void awaitFullReplicas(Pipeline pipeline) {
    Wait.throughOutage(
        "full replicas",
        RECOVERY_LIMIT,
        () ->
            Stream.concat(
                    pipeline.topics().all().stream(),
                    Stream.of("__consumer_offsets", "__transaction_state"))
                .flatMap(topic -> pipeline.describe(topic).partitions().stream())
                .allMatch(partition -> partition.isr().size() == 3));
  }
}
