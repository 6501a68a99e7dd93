package dev.hideseek.tools.internal.audit;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.Variant;
import dev.hideseek.schemas.internal.DeadLetter;
import dev.hideseek.schemas.internal.JsonErrors;
import dev.hideseek.schemas.internal.OutcomeReader;
import dev.hideseek.schemas.internal.QueryDecoder;
import dev.hideseek.schemas.internal.ResultEvent;
import dev.hideseek.schemas.internal.Text;
import dev.hideseek.schemas.internal.Variants;
import dev.hideseek.tools.internal.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Matches each query to its outcome by {@code source}, and checks every result. */
public final class Audit {
  /** Hears how many offsets are passed, of how many. */
  public interface Progress {
    void update(long done, long total);
  }

  private static final int OFFENDERS_NAMED = 10;

  private final Connection connection;
  private final Topics topics;
  private final Snapshot snapshot;
  private final List<Partition> partitions = new ArrayList<>();
  private final QueryDecoder decoder = new QueryDecoder();
  private final OutcomeReader reader = new OutcomeReader();
  private final AnswerChecker checker = new AnswerChecker();
  private final List<String> offenders = new ArrayList<>();
  private long queries;
  private long results;
  private long deadLetters;
  private long pending;
  private long missing;
  private long duplicates;
  private long wrong;
  private long expired;
  private long orphans;

  public Audit(Connection connection, Topics topics, String group) {
    this.connection = connection;
    this.topics = topics;
    snapshot = Snapshot.take(connection, topics, group);
    for (int number = 0; number < snapshot.queryEnds().size(); number++) {
      TopicPartition name = new TopicPartition(topics.queries(), number);
      partitions.add(
          new Partition(
              name,
              snapshot.queryEnds().getOrDefault(name, 0L),
              snapshot.committed().getOrDefault(name, 0L),
              new Ledger(),
              new HashMap<>()));
    }
  }

  public AuditReport run(Progress progress) {
    long outputs = RangeReader.size(snapshot.outputStarts(), snapshot.outputEnds());
    long total = RangeReader.size(snapshot.queryStarts(), snapshot.queryEnds()) + outputs;
    try (RangeReader range =
        new RangeReader(connection, snapshot.queryStarts(), snapshot.queryEnds())) {
      while (range.hasMore()) {
        range.poll().forEach(this::addQuery);
        progress.update(total - outputs - range.remaining(), total);
      }
    }
    // Retention may have gone on working while we read.
    Map<TopicPartition, Long> queryStarts = starts(topics.queries());
    try (RangeReader range =
        new RangeReader(connection, snapshot.outputStarts(), snapshot.outputEnds())) {
      while (range.hasMore()) {
        range.poll().forEach(record -> addOutcome(record, queryStarts));
        progress.update(total - range.remaining(), total);
      }
    }
    findMissing(starts(topics.results()), starts(topics.deadLetters()));
    return new AuditReport(
        queries,
        results,
        deadLetters,
        pending,
        missing,
        duplicates,
        wrong,
        expired,
        orphans,
        offenders);
  }

  private void addQuery(ConsumerRecord<byte[], ByteBuffer> record) {
    Partition partition = partitions.get(record.partition());
    partition.ledger.add(
        record.offset(), decoder.decode(record.key(), record.value(), record.headers().toArray()));
    queries++;
    pending += record.offset() >= partition.committed ? 1 : 0;
  }

  private void addOutcome(
      ConsumerRecord<byte[], ByteBuffer> record, Map<TopicPartition, Long> queryStarts) {
    if (record.topic().equals(topics.deadLetters())) {
      DeadLetter letter = DeadLetter.of(record);
      Ledger ledger =
          match(
              record,
              new Source(letter.topic(), letter.partition(), letter.offset(), 0),
              queryStarts);
      if (ledger != null
          && ledger.isValid(letter.offset())
          && !letter.code().equals(ErrorCode.UNDELIVERABLE.label())) {
        countWrong(record, "it rejects a valid query");
      }
      return;
    }
    try {
      ResultEvent event = reader.readEvent(record.value());
      Result result = event.result();
      Source source = result.source();
      if (source == null) {
        throw new IOException("it has no source");
      }
      Ledger ledger = match(record, source, queryStarts);
      if (ledger != null) {
        Query asked = queryOf(result);
        String fault =
            ledger.has(source.offset()) && !wasAsked(asked, result, ledger, source.offset())
                ? "it does not answer the query at offset " + source.offset()
                : checker.fault(asked, event);
        if (fault != null) {
          countWrong(record, fault);
        }
      }
    } catch (IOException e) {
      results++;
      countWrong(record, JsonErrors.reason(e));
    }
  }

  /** Counts an outcome against its query; returns the query's ledger if there is more to check. */
  private @Nullable Ledger match(
      ConsumerRecord<?, ?> outcome, Source source, Map<TopicPartition, Long> queryStarts) {
    if (!source.topic().equals(topics.queries())
        || source.partition() < 0
        || source.partition() >= partitions.size()) {
      return null;
    }
    Partition partition = partitions.get(source.partition());
    long offset = source.offset();
    if (offset >= partition.end) {
      return null;
    }
    partition.firstSurvivors.putIfAbsent(
        new TopicPartition(outcome.topic(), outcome.partition()), offset);
    if (offset < partition.committed) {
      results += outcome.topic().equals(topics.results()) ? 1 : 0;
      deadLetters += outcome.topic().equals(topics.results()) ? 0 : 1;
    }
    if (partition.ledger.isAnswered(offset)) {
      duplicates++;
      name(
          "duplicate: "
              + place(outcome)
              + " answers "
              + partition.name
              + " offset "
              + offset
              + " again");
    } else if (partition.ledger.has(offset)) {
      partition.ledger.markAnswered(offset);
    } else if (offset < queryStarts.getOrDefault(partition.name, 0L)
        || snapshot.queriesCompacted()) {
      orphans++;
    } else {
      countWrong(outcome, "no committed query stands at " + partition.name + " offset " + offset);
      return null;
    }
    return partition.ledger;
  }

  /**
   * An outcome counts as expired only if a partition that could have held it lost enough records.
   */
  private void findMissing(
      Map<TopicPartition, Long> resultStarts, Map<TopicPartition, Long> deadLetterStarts) {
    Retention ofResults = new Retention(resultStarts);
    Retention ofDeadLetters = new Retention(deadLetterStarts);
    for (Partition partition : partitions) {
      long last = Math.min(partition.committed, partition.end);
      for (long offset = snapshot.queryStarts().getOrDefault(partition.name, 0L);
          offset < last;
          offset++) {
        if (!partition.ledger.has(offset) || partition.ledger.isAnswered(offset)) {
          continue;
        }
        if ((partition.ledger.isValid(offset)
                && ofResults.explains(offset, partition.firstSurvivors))
            || ofDeadLetters.explains(offset, partition.firstSurvivors)) {
          expired++;
        } else {
          missing++;
          name("missing: " + partition.name + " offset " + offset + " has no outcome");
        }
      }
    }
  }

  /** An uncaught target has no path, so its result fits a query for any path format. */
  private static boolean wasAsked(Query query, Result result, Ledger ledger, long offset) {
    return result.caught()
        ? ledger.holds(offset, query)
        : Stream.of(PathFormat.values())
            .anyMatch(format -> ledger.holds(offset, query.withPathFormat(format)));
  }

  private static Query queryOf(Result result) throws IOException {
    Variant variant = Variants.named(result.variant());
    if (variant == null) {
      throw new IOException("its variant is " + Text.quote(result.variant()));
    }
    PathFormat format =
        result.path() != null
            ? PathFormat.FULL
            : result.waypoints() != null ? PathFormat.WAYPOINTS : PathFormat.NONE;
    try {
      return new Query(result.id(), result.n(), result.k(), variant, format);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private Map<TopicPartition, Long> starts(String topic) {
    try (Cluster cluster = new Cluster(connection)) {
      return cluster.starts(cluster.topic(topic));
    }
  }

  private void countWrong(ConsumerRecord<?, ?> outcome, String fault) {
    wrong++;
    name("wrong: " + place(outcome) + ": " + fault);
  }

  private void name(String offender) {
    if (offenders.size() < OFFENDERS_NAMED) {
      offenders.add(offender);
    }
  }

  private static String place(ConsumerRecord<?, ?> record) {
    return record.topic() + "-" + record.partition() + " offset " + record.offset();
  }

  /**
   * {@code firstSurvivors} holds, for each output partition, the first query that it still answers.
   */
  private record Partition(
      TopicPartition name,
      long end,
      long committed,
      Ledger ledger,
      Map<TopicPartition, Long> firstSurvivors) {}
}
