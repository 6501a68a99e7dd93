package dev.hideseek.consumer.internal.answer;

import dev.hideseek.consumer.Search;
import dev.hideseek.consumer.internal.solver.Route;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.QueryDecoder;
import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;

/** Decodes, solves and encodes one record. One thread at a time. */
public final class Answerer implements Handler {
  private final QueryDecoder decoder = new QueryDecoder();
  private final RouteFinder finder;
  private final ResultWriter writer;

  public Answerer(Search search, String queriesTopic) {
    finder = RouteFinder.of(search);
    writer = new ResultWriter(queriesTopic);
  }

  @Override
  public Answer answer(ConsumerRecord<byte[], ByteBuffer> record) {
    Header[] headers = record.headers().toArray();
    Decoded decoded = decoder.decode(record.key(), record.value(), headers);
    if (!(decoded instanceof Decoded.Valid valid)) {
      return new Answer.Rejected((Decoded.Invalid) decoded);
    }
    Query query = valid.query();
    Route route = finder.solve(query.n(), query.k(), query.variant());
    byte[] value =
        writer.write(query, route, record.partition(), record.offset(), record.timestamp());
    return new Answer.Solved(query, value, EventHeaders.forResult(headers));
  }
}
