package dev.hideseek.tools.internal.load;

import dev.hideseek.schemas.internal.DeadLetter;
import dev.hideseek.schemas.internal.JsonErrors;
import dev.hideseek.schemas.internal.OutcomeReader;
import dev.hideseek.schemas.internal.Text;
import dev.hideseek.tools.internal.audit.AnswerChecker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Checks and times the outcomes of one run. Times count from the start of the run. */
final class Scorecard {
  private static final int OFFENDERS_NAMED = 10;

  private final LoadPlan plan;
  private final OutcomeReader reader = new OutcomeReader();
  private final AnswerChecker checker = new AnswerChecker();
  private final BitSet seen = new BitSet();
  private final Histogram warmupMicros = new Histogram(3);
  private final Histogram measuredMicros = new Histogram(3);
  private final Histogram intervalMicros = new Histogram(3);
  private final List<String> offenders = new ArrayList<>();
  private long answered;
  private long answeredAfterWarmup;
  private long duplicates;
  private long wrong;
  private long lastAnswerNanos;

  Scorecard(LoadPlan plan) {
    this.plan = plan;
  }

  void add(Tag tag, ConsumerRecord<byte[], ByteBuffer> outcome, boolean deadLetter, long nowNanos) {
    String fault =
        deadLetter
            ? "it became a dead letter: " + Text.escape(DeadLetter.of(outcome).message())
            : fault(tag, outcome.value());
    if (fault != null) {
      wrong++;
      name("wrong", outcome, fault);
    }
    if (seen.get(tag.number())) {
      duplicates++;
      name("duplicate", outcome, "query " + tag.number() + " was answered before");
      return;
    }
    seen.set(tag.number());
    answered++;
    long warmup = plan.warmup().toNanos();
    answeredAfterWarmup += nowNanos >= warmup ? 1 : 0;
    lastAnswerNanos = nowNanos;
    long micros = Math.max(0, nowNanos - tag.dueNanos()) / 1000;
    (tag.dueNanos() < warmup ? warmupMicros : measuredMicros).recordValue(micros);
    intervalMicros.recordValue(micros);
  }

  /** Returns the latencies since the last call. */
  Histogram takeInterval() {
    Histogram interval = intervalMicros.copy();
    intervalMicros.reset();
    return interval;
  }

  long answered() {
    return answered;
  }

  long lost(Generator generator) {
    BitSet settled = generator.failed();
    settled.or(seen);
    return (long) generator.attempted() - settled.cardinality();
  }

  long duplicates() {
    return duplicates;
  }

  long wrong() {
    return wrong;
  }

  List<String> offenders() {
    return offenders;
  }

  /** If so, the figures cover the warm-up, as there is nothing else. */
  boolean endedInWarmup() {
    return measuredMicros.getTotalCount() == 0;
  }

  Histogram latencyMicros() {
    return endedInWarmup() ? warmupMicros : measuredMicros;
  }

  double throughput() {
    return endedInWarmup()
        ? answered * 1e9 / Math.max(1, lastAnswerNanos)
        : answeredAfterWarmup * 1e9 / Math.max(1, lastAnswerNanos - plan.warmup().toNanos());
  }

  private @Nullable String fault(Tag tag, ByteBuffer value) {
    try {
      return checker.fault(
          plan.workload().query(plan.seed(), tag.number()), reader.readResult(value));
    } catch (IOException e) {
      return JsonErrors.reason(e);
    }
  }

  private void name(String kind, ConsumerRecord<?, ?> outcome, String fault) {
    if (offenders.size() < OFFENDERS_NAMED) {
      offenders.add(
          kind
              + ": "
              + outcome.topic()
              + "-"
              + outcome.partition()
              + " offset "
              + outcome.offset()
              + ": "
              + fault);
    }
  }
}
