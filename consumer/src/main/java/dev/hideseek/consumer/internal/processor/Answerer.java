package dev.hideseek.consumer.internal.processor;

import dev.hideseek.consumer.internal.answer.ResultWriter;
import dev.hideseek.consumer.internal.solver.Route;
import dev.hideseek.consumer.internal.solver.RouteFinder;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.EventWriter;
import dev.hideseek.schemas.internal.QueryDecoder;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;

/** Gives one record its one outcome: decode, solve, encode, send. */
final class Answerer {
  private final QueryDecoder decoder = new QueryDecoder();
  private final RouteFinder solver;
  private final ResultWriter writer;
  private final Topics topics;
  private final Destinations destinations;
  private final Outbox outbox;

  Answerer(Settings settings, Destinations destinations, Outbox outbox) {
    this.solver = RouteFinder.of(settings.search());
    this.topics = settings.topics();
    this.writer = new ResultWriter(topics.queries());
    this.destinations = destinations;
    this.outbox = outbox;
  }

  void startBatch() {
    destinations.replies().startBatch();
  }

  void answer(ConsumerRecord<byte[], ByteBuffer> record) {
    Header[] headers = record.headers().toArray();
    Decoded decoded = decoder.decode(record.key(), record.value(), headers);
    if (decoded instanceof Decoded.Valid valid) {
      solve(record, valid.query(), EventHeaders.forResult(headers));
    } else {
      reject(record, (Decoded.Invalid) decoded);
    }
  }

  private void solve(ConsumerRecord<byte[], ByteBuffer> record, Query query, List<Header> headers) {
    Route route = solver.solve(query.n(), query.k(), query.variant());
    byte[] result =
        writer.write(query, route, record.partition(), record.offset(), record.timestamp());
    int bytes = RecordSizes.asBatch(record.key(), result, headers);
    String objection = destinations.objection(record, bytes);
    if (objection != null) {
      reject(record, new Decoded.Invalid(query.id(), ErrorCode.UNDELIVERABLE, objection));
      return;
    }
    outbox.send(
        new ProducerRecord<>(topics.results(), null, record.key(), result, headers),
        Delivery.Kind.RESULT,
        record,
        bytes);
    outbox.tally().countResult(query.variant());
    if (destinations.replies().isWanted(record)) {
      reply(record, result, headers);
    }
  }

  private void reject(ConsumerRecord<byte[], ByteBuffer> record, Decoded.Invalid fault) {
    ProducerRecord<byte[], byte[]> letter =
        DeadLetters.of(record, fault, topics.deadLetters(), destinations::deadLetterLimit);
    outbox.send(
        letter,
        Delivery.Kind.DEAD_LETTER,
        record,
        RecordSizes.asBatch(letter.key(), letter.value(), letter.headers()));
    outbox.tally().countDeadLetter(fault.code());
    if (destinations.replies().isWanted(record)) {
      Source source =
          new Source(record.topic(), record.partition(), record.offset(), record.timestamp());
      List<Header> headers = EventHeaders.forResult(record.headers().toArray());
      headers.addAll(DeadLetters.errorHeaders(record, fault.code(), fault.message()));
      reply(record, EventWriter.toBytes(fault.toRejection(source)), headers);
    }
  }

  private void reply(
      ConsumerRecord<byte[], ByteBuffer> record, byte[] outcome, List<Header> headers) {
    int bytes = RecordSizes.asBatch(record.key(), outcome, headers);
    ReplyTopics.Address address = destinations.replies().address(record, bytes);
    if (address == null || destinations.refusal(Delivery.Kind.REPLY, record) != null) {
      outbox.tally().countSkippedReply();
    } else {
      outbox.send(
          new ProducerRecord<>(
              address.topic(), address.partition(), record.key(), outcome, headers),
          Delivery.Kind.REPLY,
          record,
          bytes);
    }
  }
}
