package dev.hideseek.loop.simulation;

import static dev.hideseek.loop.DeliveryGuarantee.AT_LEAST_ONCE;
import static dev.hideseek.loop.simulation.Scheduler.MILLI;
import static dev.hideseek.loop.simulation.Scheduler.SECOND;
import static java.util.Objects.requireNonNullElse;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.PipelineTopics;
import dev.hideseek.loop.DeliveryGuarantee;
import dev.hideseek.loop.internal.config.LoopConfig;
import dev.hideseek.loop.internal.config.WorkerConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** Everything that one run consists of: a cluster, the loop's processes, and the input records. */
final class Simulation implements AutoCloseable {
  static final String INPUT = "input";
  static final String OUTPUT = "output";
  static final String DEAD_LETTERS = "dead-letters";
  static final List<String> REPLY_TOPICS = List.of("replies-a", "replies-b");
  private static final Pattern ALLOWED_REPLY_TOPICS = Pattern.compile("replies-.*");

  final Scheduler time;
  final EventTrace trace;
  final ModelKafka kafka;
  final InputRecords input;
  final ReplyOutages replyOutages;
  final OutcomeChecker outcomes;
  final List<LoopProcess> processes = new ArrayList<>();

  /** The Kafka properties of the processes that start from now on. */
  final Map<String, Object> properties = new HashMap<>();

  long heapBudget = 160 << 20;

  /** The time that a handler takes for an ordinary record. */
  long handlerNanos;

  /** Whether the service on which some records depend is down, so that they must be retried. */
  boolean dependencyDown;

  /** See {@link ModelHost#jitter}. */
  double jitter;

  /** The share of the loop's health checks that are left out. They would take most of a run. */
  double skippedHealthChecks;

  Simulation(long seed) {
    time = new Scheduler(seed);
    trace = new EventTrace(time);
    kafka = new ModelKafka(time);
    input = new InputRecords(kafka);
    replyOutages = new ReplyOutages(kafka);
    outcomes = new OutcomeChecker(this);
  }

  void createTopics(int inputPartitions, int outputAndDeadLetterPartitions) {
    kafka.create(INPUT, inputPartitions);
    kafka.create(OUTPUT, outputAndDeadLetterPartitions);
    kafka.create(DEAD_LETTERS, 1).validatesRecords = false;
    REPLY_TOPICS.forEach(name -> kafka.create(name, 2));
    time.repeat(
        () -> {
          replyOutages.observe();
          return Duration.ofMillis(500);
        });
  }

  LoopProcess start(DeliveryGuarantee guarantee) {
    return start(guarantee, 1, null);
  }

  /** Throws a {@link ClusterException} if Kafka does not answer, as a real start does. */
  LoopProcess start(DeliveryGuarantee guarantee, int threads, String instanceId) {
    outcomes.repeatsAllowed |= guarantee == AT_LEAST_ONCE;
    LoopConfig config =
        new LoopConfig(
            new Connection(properties, Connection.DEFAULT_TIMEOUT),
            new PipelineTopics(INPUT, OUTPUT, DEAD_LETTERS),
            "group",
            threads,
            instanceId,
            ALLOWED_REPLY_TOPICS,
            null,
            guarantee,
            heapBudget);
    String name = requireNonNullElse(instanceId, "p" + trace.size());
    trace.add(name, "starts", guarantee);
    LoopProcess process =
        new LoopProcess(
            this,
            IntStream.range(0, threads)
                .mapToObj(thread -> new WorkerConfig(config, name + "-" + thread, threads))
                .toList());
    processes.add(process);
    return process;
  }

  List<LoopProcess> running() {
    return processes.stream().filter(LoopProcess::isRunning).toList();
  }

  List<PartitionLog> logs(String topic) {
    return kafka.topics.containsKey(topic) ? kafka.topics.get(topic).logs : List.of();
  }

  /** Tells whether the group has committed the end of each partition, markers included. */
  boolean isDrained() {
    return logs(INPUT).stream().allMatch(this::isDrained);
  }

  boolean isDrained(PartitionLog log) {
    OffsetAndMetadata committed = kafka.group.offsets.get(log.name);
    // The offset of a deleted topic counts as no offset, for the loop and for the lag that it
    // shows.
    return (committed == null || !committed.metadata().contains(log.topic.lineage.get(0)))
        ? log.end() == log.start
        : committed.offset() == log.end();
  }

  /** Runs until the condition holds, and returns the milliseconds that this took. */
  long await(String what, int seconds, BooleanSupplier condition) {
    long start = time.getAsLong();
    while (!condition.getAsBoolean()) {
      if (time.getAsLong() - start >= seconds * SECOND) {
        throw new AssertionError("timed out after " + seconds + " s while waiting for " + what);
      }
      time.pause(seconds * MILLI);
    }
    return (time.getAsLong() - start) / MILLI;
  }

  @Override
  public void close() {
    time.close();
    trace.close();
  }
}
