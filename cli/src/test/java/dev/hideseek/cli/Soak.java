package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.testkit.AbsentBroker;
import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.utils.AppInfoParser;

/**
 * A run under faults on three brokers. Three seeded series, in the processes, in the network and by
 * an operator, run side by side, so that faults overlap. Each processing guarantee has a group of
 * its own, and all groups answer the same queries.
 */
final class Soak implements AutoCloseable {
  /** The run ends once it has had this many faults and queries, and every kind of fault. */
  record Plan(
      long seed,
      List<String> guarantees,
      int processorsInAGroup,
      int faults,
      int queries,
      int perSecond,
      boolean outlastsTimeOuts) {}

  static final String EXACTLY_ONCE = "exactly-once";
  static final String AT_LEAST_ONCE = "at-least-once";
  static final Duration PATIENCE = Duration.ofMinutes(5);

  private static final int LOG_LINES_SHOWN = 8;

  private final BrokerProcesses brokers;
  private final Plan plan;
  private final Map<String, Pipeline> groups = new LinkedHashMap<>();
  private final List<ChildProcess> processors = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Gives up on a frozen broker soon, so that the run's own questions do not stall. */
  private final Admin admin;

  Soak(BrokerProcesses brokers, Plan plan) {
    this.brokers = brokers;
    this.plan = plan;
    admin =
        Admin.create(
            Map.of(
                "bootstrap.servers", brokers.address(),
                "request.timeout.ms", 3_000,
                "default.api.timeout.ms", 4_000,
                "socket.connection.setup.timeout.ms", 2_000));
  }

  /** Repeats a step until Kafka answers it. */
  static <T> T insist(Callable<T> step) {
    AtomicReference<T> answer = new AtomicReference<>();
    Wait.throughOutage(
        "Kafka to answer",
        PATIENCE,
        () -> {
          answer.set(step.call());
          return true;
        });
    return answer.get();
  }

  void assertEveryGuaranteeHolds() throws Exception {
    Pipeline first = new Pipeline(brokers.address(), 2 * plan.processorsInAGroup);
    for (String guarantee : plan.guarantees) {
      groups.put(guarantee, groups.isEmpty() ? first : first.withSameQueries());
    }
    List<Pipeline> pipelines = List.copyOf(groups.values());
    String replies = first.create("replies", 2);
    List<String> clientIds =
        IntStream.range(0, plan.processorsInAGroup).mapToObj(n -> "processor" + n).toList();
    for (String clientId : clientIds) {
      for (String guarantee : plan.guarantees) {
        processors.add(serve(guarantee, clientId, replies));
      }
    }
    FlowCheck flow = new FlowCheck(admin, pipelines, processors, this::printLogs);

    try (Feed feed = new Feed(first, plan.perSecond, replies)) {
      flow.begin();
      // Kafka also puts replicas on a broker that is down, so the internal topics must exist first.
      brokers.addAbsent().addReplica(first, replies);
      List<FaultSeries> series =
          List.of(
              new ProcessFaults(processors, groups.size(), brokers, admin, dice(0)),
              new NetworkFaults(brokers.proxy(), clientIds, plan.guarantees, dice(1)),
              new OperatorFaults(pipelines, admin, replies, brokers.proxy(), dice(2)));
      runSideBySide(series, flow, feed);

      System.out.printf("Kafka %s, seed %d%n", AppInfoParser.getVersion(), plan.seed);
      series.forEach(each -> System.out.println(each.log));
      flow.printSummary();
      groups.forEach(
          (guarantee, pipeline) ->
              System.out.println(
                  guarantee
                      + ": "
                      + feed.assertGuaranteesHeld(pipeline, guarantee.equals(AT_LEAST_ONCE))));
    }
    assertProcessorsLive();
    assertThat(flow.overdue()).as("recoveries that took too long").isEmpty();
    assertThat(first.end(replies, IsolationLevel.READ_COMMITTED)).as("replies").isPositive();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    printLogs();
    processors.forEach(ChildProcess::close);
    groups.values().forEach(Pipeline::close);
    admin.unregisterBroker(AbsentBroker.ID);
    admin.close(Wait.LIMIT);
  }

  private ChildProcess serve(String guarantee, String clientId, String replies) throws IOException {
    // The third has no instance id, so it comes back as a new member with new producers.
    List<String> identity = clientId.endsWith("2") ? List.of() : List.of("--instance-id", clientId);
    return new Hideseek(
            "serve",
            "--threads=1",
            "--processing-guarantee=" + guarantee,
            // This lets a processor start in the middle of a fault.
            "--timeout=5m",
            "--reply-topics=" + replies,
            "--command-property=client.id=" + clientId,
            identity,
            groups.get(guarantee).groupFlags(brokers.proxy().address()))
        .start();
  }

  private void runSideBySide(List<FaultSeries> all, FlowCheck flow, Feed feed) throws Exception {
    CompletionService<Void> running = new ExecutorCompletionService<>(threads);
    for (FaultSeries series : all) {
      Future<?> unused =
          running.submit(
              () -> {
                while (!series.hasHadEveryKind()
                    || all.stream().mapToInt(each -> each.log.count()).sum() < plan.faults
                    || feed.sent() < plan.queries) {
                  flow.injectAndAwaitFlow(series);
                  if (series instanceof ProcessFaults) {
                    assertProcessorsLive();
                    System.out.printf("%,d queries sent%n", feed.sent());
                  }
                }
                return null;
              });
    }
    for (int ended = 0; ended < all.size(); ended++) {
      running.take().get();
    }
  }

  private Dice dice(int series) {
    return new Dice(new SplittableRandom(3 * plan.seed + series), plan.outlastsTimeOuts);
  }

  private void assertProcessorsLive() {
    for (ChildProcess processor : processors) {
      assertThat(processor.isAlive()).as("alive, with %s", processor.err()).isTrue();
    }
  }

  private void printLogs() {
    for (ChildProcess processor : processors) {
      List<String> lines = processor.err().lines().toList();
      System.out.println("The log of process " + processor.pid() + " ends:");
      lines.stream().skip(Math.max(0, lines.size() - LOG_LINES_SHOWN)).forEach(System.out::println);
    }
  }
}
