package dev.hideseek.tools.internal.deadletters;

import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.DeadLetter;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.QueryDecoder;
import dev.hideseek.tools.internal.RangeReader;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.utils.Utils;

/** Sends the dead letters that are now valid queries back to the queries topic, each once. */
public final class Replay {
  /** {@code foreign} counts those that came from another queries topic. */
  public record Counts(long replayed, long stillInvalid, long cut, long foreign) {}

  private final Connection connection;
  private final Topics topics;
  private final String group;
  private final QueryDecoder decoder = new QueryDecoder();
  private long replayed;
  private long stillInvalid;
  private long cut;
  private long foreign;

  public Replay(Connection connection, Topics topics, String processorGroup) {
    this.connection = connection;
    this.topics = topics;
    this.group = processorGroup + "-replay";
  }

  /** Takes the dead letters that are there now, so one that comes straight back is not looped. */
  public Counts run() {
    try (Cluster cluster = new Cluster(connection)) {
      TopicFacts deadLetters = cluster.topic(topics.deadLetters());
      Producer<byte[], byte[]> producer =
          connection
              .clients()
              .writer(cluster.topic(topics.queries()), 5, Map.of("transactional.id", group));
      try (Consumer<byte[], ByteBuffer> member =
          connection.clients().reader(Map.of("group.id", group))) {
        // This fences any other replay and settles its transaction, so the offsets below are final.
        producer.initTransactions();
        Map<TopicPartition, Long> starts = new HashMap<>(cluster.starts(deadLetters));
        member
            .committed(starts.keySet())
            .forEach(
                (partition, offset) ->
                    starts.merge(partition, offset == null ? 0 : offset.offset(), Math::max));
        replay(starts, cluster.stableEnds(deadLetters), producer, member.groupMetadata());
      } finally {
        producer.close(Clients.CLOSE_TIMEOUT);
      }
    }
    return new Counts(replayed, stillInvalid, cut, foreign);
  }

  private void replay(
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> ends,
      Producer<byte[], byte[]> producer,
      ConsumerGroupMetadata membership) {
    try (RangeReader reader = new RangeReader(connection, starts, ends)) {
      while (reader.hasMore()) {
        List<ConsumerRecord<byte[], ByteBuffer>> letters = reader.poll();
        if (!letters.isEmpty()) {
          producer.beginTransaction();
          letters.forEach(letter -> replay(letter, producer));
          producer.sendOffsetsToTransaction(reader.positions(), membership);
          producer.commitTransaction();
        }
      }
    }
  }

  private void replay(
      ConsumerRecord<byte[], ByteBuffer> letter, Producer<byte[], byte[]> producer) {
    List<Header> headers = EventHeaders.withoutErrors(letter.headers());
    DeadLetter facts = DeadLetter.of(letter);
    if (!facts.topic().isEmpty() && !facts.topic().equals(topics.queries())) {
      foreign++;
    } else if (facts.isCut()) {
      cut++;
    } else if (decoder.decode(letter.key(), letter.value(), headers.toArray(Header[]::new))
        instanceof Decoded.Invalid) {
      stillInvalid++;
    } else {
      // A failed send fails the commit.
      Future<RecordMetadata> unused =
          producer.send(
              new ProducerRecord<>(
                  topics.queries(), null, letter.key(), Utils.toArray(letter.value()), headers));
      replayed++;
    }
  }
}
