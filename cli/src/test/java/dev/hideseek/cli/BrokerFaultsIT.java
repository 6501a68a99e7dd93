package dev.hideseek.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.broker.internal.KafkaNode;
import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real brokers are killed and frozen under load. */
class BrokerFaultsIT {
  @TempDir Path folder;

  @Test
  void exactlyOneOutcomeAndOrderedWhenTheBrokerIsFrozenAndKilled() throws Exception {
    int port = KafkaNode.freePort();
    try (BrokerProcesses brokers = new BrokerProcesses(folder, 1, BrokerProcesses.SMALL_JVM);
        Pipeline pipeline = new Pipeline(brokers.address(), 2);
        ChildProcess processor =
            new Hideseek(
                    "serve",
                    "--threads",
                    2,
                    "--http-port",
                    port,
                    "--command-property",
                    "request.timeout.ms=2000",
                    pipeline.groupFlags())
                .start();
        Feed feed = new Feed(pipeline, 2_000)) {
      processor.awaitErr("Answering");
      ChildProcess broker = brokers.node(0);
      Wait.until(
          "a commit to time out on a frozen broker",
          () -> {
            awaitProgress(pipeline, feed);
            broker.signal("STOP");
            Wait.until("/readyz to fail", () -> Http.get(port, "/readyz").startsWith("503"));
            long frozenAt = System.nanoTime();
            // A freeze that finds the processor between transactions is tried again.
            Wait.until(
                "the warning",
                () ->
                    processor.err().contains("Starting again")
                        || System.nanoTime() - frozenAt > SECONDS.toNanos(12));
            broker.signal("CONT");
            return processor.err().contains("Starting again");
          });
      awaitProgress(pipeline, feed);
      broker.restart();
      awaitProgress(pipeline, feed);
      feed.assertGuaranteesHeld();

      Wait.until("/readyz", () -> Http.get(port, "/readyz").startsWith("200"));
      broker.kill();
      Wait.until("/readyz to fail", () -> Http.get(port, "/readyz").startsWith("503"));
      assertThat(Http.get(port, "/healthz")).startsWith("200");
      processor.signal("TERM");
      assertThat(processor.awaitExit(Duration.ofSeconds(10))).isZero();
    }
  }

  @Test
  void exactlyOneOutcomeAndOrderedWhenThreeBrokersLoseTheCoordinatorAndALeader() throws Exception {
    try (BrokerProcesses brokers = new BrokerProcesses(folder, 3, BrokerProcesses.SMALL_JVM);
        Pipeline pipeline = new Pipeline(brokers.address(), 3);
        ChildProcess processor =
            new Hideseek("serve", "--threads", 1, "--instance-id", "a", pipeline.groupFlags())
                .start();
        Feed feed = new Feed(pipeline, 1_000)) {
      awaitProgress(pipeline, feed);
      String id = pipeline.group() + "-a-0";
      int coordinator =
          Wait.forAnswer(pipeline.admin().describeTransactions(List.of(id)).description(id))
              .coordinatorId();
      assertThat(pipeline.describe(pipeline.topics().results()).partitions())
          .as("it also leads a results partition")
          .anyMatch(
              partition ->
                  partition.leader().id() == coordinator && partition.replicas().size() == 3);
      brokers.node(coordinator).kill();
      awaitProgress(pipeline, feed);
      feed.assertGuaranteesHeld();
    }
  }

  /** Guards the choice of Kafka's version: brokers with KAFKA-20734 leave this transaction open. */
  @Test
  void aCommitReachesAPartitionThatWasOfflineAtTheTime() throws Exception {
    try (BrokerProcesses brokers = new BrokerProcesses(folder, 3, BrokerProcesses.SMALL_JVM);
        Pipeline pipeline = new Pipeline(brokers.address(), 1);
        Producer<byte[], byte[]> producer = pipeline.producer(Map.of("transactional.id", "t"))) {
      producer.initTransactions();
      int coordinator =
          Wait.forAnswer(pipeline.admin().describeTransactions(List.of("t")).description("t"))
              .coordinatorId();
      int host = (coordinator + 1) % 3;
      Wait.forAnswer(
          pipeline
              .admin()
              .createTopics(
                  List.of(
                      new NewTopic("lonely", Map.of(0, List.of(host)))
                          .configs(Map.of("min.insync.replicas", "1"))))
              .all());
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("lonely", new byte[1])).get();
      brokers.node(host).kill();
      Wait.until(
          "the partition to go offline",
          () -> {
            Node leader = pipeline.describe("lonely").partitions().get(0).leader();
            return leader == null || leader.isEmpty();
          });
      producer.commitTransaction();
      brokers.node(host).restart();
      Wait.throughOutage(
          "the record and its marker",
          Wait.LIMIT,
          () -> pipeline.end("lonely", IsolationLevel.READ_COMMITTED) == 2);
      assertThat(pipeline.read("lonely")).hasSize(1);
    }
  }

  static void awaitProgress(Pipeline pipeline, Feed feed) {
    long sent = feed.sent();
    Wait.throughOutage(
        "queries sent from now on to be answered",
        Wait.LIMIT,
        () -> pipeline.committed() > sent + 200);
  }
}
