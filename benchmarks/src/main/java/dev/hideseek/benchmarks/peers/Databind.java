package dev.hideseek.benchmarks.peers;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.Route;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.Variant;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Our solver behind Jackson databind, with prepared readers and writers. One thread at a time. */
public final class Databind {
  record Question(@Nullable String id, int n, int k, String variant, String pathFormat) {
    Variant rules() {
      return "free-teleport".equals(variant) ? Variant.FREE_TELEPORT : Variant.STANDARD;
    }

    boolean wantsFullPath() {
      return !"waypoints".equals(pathFormat);
    }
  }

  @JsonInclude(JsonInclude.Include.NON_NULL)
  @SuppressWarnings("ArrayRecordComponent") // Arrays are the fastest that databind can write.
  record Answer(
      @Nullable String id,
      int n,
      int k,
      String variant,
      int time,
      int @Nullable [] path,
      int @Nullable [] waypoints,
      Source source) {}

  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final ObjectReader READER = MAPPER.readerFor(Question.class);
  private static final ObjectWriter WRITER = MAPPER.writerFor(Answer.class);

  private final RouteFinder solver = RouteFinder.of(Search.PRUNED);

  public byte[] answer(byte[] value, Source source) {
    Question question = read(value);
    Route route = solver.solve(question.n, question.k, question.rules());
    return write(
        question,
        route.time(),
        question.wantsFullPath() ? route.toPath() : route.toWaypoints(),
        source);
  }

  static Source source(ConsumerRecord<?, ?> record) {
    return new Source(record.topic(), record.partition(), record.offset(), record.timestamp());
  }

  static Question read(byte[] value) {
    try {
      return READER.readValue(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] write(Question question, int time, int[] positions, Source source) {
    boolean full = question.wantsFullPath();
    try {
      return WRITER.writeValueAsBytes(
          new Answer(
              question.id,
              question.n,
              question.k,
              question.variant,
              time,
              full ? positions : null,
              full ? null : positions,
              source));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
