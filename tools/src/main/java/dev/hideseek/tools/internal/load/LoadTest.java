package dev.hideseek.tools.internal.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.producer.internal.OutcomeTail;
import dev.hideseek.schemas.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * One run: a thread sends, and the caller's thread reads until all is answered or nothing comes.
 */
public final class LoadTest {
  private static final long SECOND = SECONDS.toNanos(1);

  /** How long to go on reading after the last answer, as a duplicate comes after its original. */
  private static final long AFTERWATCH = SECOND;

  private final Connection connection;
  private final Topics topics;
  private final LoadPlan plan;
  private final java.util.function.Consumer<LoadReport.Second> eachSecond;
  private final long run = UUID.randomUUID().getLeastSignificantBits();
  private final List<LoadReport.Second> seconds = new ArrayList<>();
  private final Scorecard scorecard;
  private long sentBefore;

  public LoadTest(Connection connection, Topics topics, LoadPlan plan) {
    this(connection, topics, plan, second -> {});
  }

  public LoadTest(
      Connection connection,
      Topics topics,
      LoadPlan plan,
      java.util.function.Consumer<LoadReport.Second> eachSecond) {
    this.connection = connection;
    this.topics = topics;
    this.plan = plan;
    this.eachSecond = eachSecond;
    scorecard = new Scorecard(plan);
  }

  public LoadReport run() {
    Producer<byte[], byte[]> producer;
    try (Cluster cluster = new Cluster(connection)) {
      // Lingering counts as latency, so only a run with no schedule does much of it.
      producer =
          connection
              .clients()
              .writer(cluster.topic(topics.queries()), plan.isPaced() ? 1 : 20, Map.of());
    }
    try (OutcomeTail tail = new OutcomeTail(connection, topics)) {
      // Both clients connect before the clock starts.
      producer.partitionsFor(topics.queries());
      tail.poll(Duration.ofMillis(100));
      long start = System.nanoTime();
      Generator generator = new Generator(plan, producer, topics.queries(), run, start);
      Thread sender = new Thread(generator, "hideseek-load");
      sender.start();
      try {
        collect(tail, generator, sender, start);
      } finally {
        sender.interrupt();
      }
      Exception failure = generator.failure();
      if (failure != null && Causes.include(failure, AuthorizationException.class)) {
        throw connection.explain(failure);
      }
      return report(generator);
    } finally {
      producer.close(Clients.CLOSE_TIMEOUT);
    }
  }

  private void collect(OutcomeTail tail, Generator generator, Thread sender, long start) {
    for (long activeAt = 0; ; ) {
      boolean sending = sender.isAlive();
      ConsumerRecords<byte[], ByteBuffer> outcomes = tail.poll(Duration.ofMillis(50));
      long now = System.nanoTime() - start;
      for (ConsumerRecord<byte[], ByteBuffer> outcome : outcomes) {
        Tag tag = Tag.of(outcome.headers());
        if (tag != null
            && tag.run() == run
            && tag.number() >= 0
            && tag.number() < generator.attempted()) {
          scorecard.add(tag, outcome, tail.isDeadLetter(outcome), now);
          activeAt = now;
        }
      }
      activeAt = sending ? now : activeAt;
      boolean settled =
          now - activeAt > Math.min(AFTERWATCH, connection.timeout().toNanos())
              && scorecard.lost(generator) == 0;
      if (settled || now - activeAt > connection.timeout().toNanos()) {
        return;
      }
      boolean busy = sending || scorecard.answered() < generator.attempted();
      if (busy && now >= (seconds.size() + 1) * SECOND) {
        endSecond(generator.attempted());
      }
    }
  }

  private void endSecond(long sent) {
    Histogram latencies = scorecard.takeInterval();
    LoadReport.Second second =
        new LoadReport.Second(
            seconds.size() + 1,
            sent - sentBefore,
            latencies.getTotalCount(),
            LoadReport.Latency.of(latencies));
    sentBefore = sent;
    seconds.add(second);
    eachSecond.accept(second);
  }

  private LoadReport report(Generator generator) {
    LoadReport.Latency latency = LoadReport.Latency.of(scorecard.latencyMicros());
    long lost = scorecard.lost(generator);
    List<String> findings = new ArrayList<>(scorecard.offenders());
    String verdict = LoadReport.PASS;
    Duration maxP99 = plan.maxP99();
    if (maxP99 != null && latency.p99() > maxP99.toNanos() / 1e6) {
      verdict = LoadReport.TOO_SLOW;
      findings.add("p99 is over the limit of " + maxP99.toMillis() + " ms");
    }
    Exception failure = generator.failure();
    if (failure != null) {
      findings.add("sending stopped: " + connection.explain(failure).getMessage());
    } else if (!generator.keptTheRate()) {
      verdict = LoadReport.GENERATOR_LIMITED;
      findings.add(
          String.format(
              Locale.ROOT,
              "the generator could send only %,.0f queries a second; its own delay is in the latencies",
              generator.achievedRate()));
    }
    if (lost > 0) {
      findings.add(
          lost
              + " queries got no outcome"
              + (scorecard.answered() == 0 ? "; is a processor running?" : ""));
    }
    if (failure != null || lost + scorecard.duplicates() + scorecard.wrong() > 0) {
      verdict = LoadReport.FAULT;
    }
    if (scorecard.endedInWarmup() && scorecard.answered() > 0) {
      findings.add("the run ended within its warm-up, so the figures cover the warm-up");
    }
    return new LoadReport(
        verdict,
        plan.workload().toString(),
        plan.seed(),
        plan.keys(),
        plan.warmup().toMillis() / 1e3,
        (long) generator.attempted() - generator.failed().cardinality(),
        generator.unsent(),
        scorecard.answered(),
        lost,
        scorecard.duplicates(),
        scorecard.wrong(),
        plan.throughput(),
        Math.rint(scorecard.throughput() * 10) / 10,
        latency,
        findings,
        seconds,
        LoadReport.curve(scorecard.latencyMicros()),
        List.of());
  }
}
