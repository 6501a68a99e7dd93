package dev.hideseek.consumer.internal.processor;

import dev.hideseek.cluster.internal.Cluster;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;

/**
 * One thread's loop: poll, answer, commit. It owns its clients and its solver, and shares nothing.
 */
final class Worker implements ConsumerRebalanceListener {
  private static final Duration IDLE_POLL = Duration.ofSeconds(1);

  private final Inbox inbox;
  private final Outbox outbox;
  private final Answerer answerer;
  private final Recovery recovery;
  private volatile boolean running = true;

  Worker(ClientSettings clients, Cluster cluster, TransactionListener listener) {
    Settings settings = clients.settings();
    Destinations destinations = new Destinations(clients, cluster);
    inbox = new Inbox(clients);
    outbox = new Outbox(clients, destinations, listener);
    answerer = new Answerer(settings, destinations, outbox);
    recovery = new Recovery(settings);
  }

  /** Runs until it is stopped, or throws what it cannot recover from. */
  void run() {
    try (inbox) {
      inbox.subscribe(this);
      while (running) {
        // One recovery serves every failure: a new producer settles the old one's transaction, and
        // the work starts again from the committed offsets.
        try (outbox) {
          outbox.connect();
          outbox.advance(inbox.rewind());
          while (running) {
            step();
          }
          commit();
        } catch (KafkaException failure) {
          if (running) {
            recovery.survive(failure);
          }
        }
      }
    }
  }

  private void step() {
    ConsumerRecords<byte[], ByteBuffer> records =
        inbox.poll(outbox.isOpen() ? outbox.timeLeft() : IDLE_POLL);
    answerer.startBatch();
    for (TopicPartition partition : records.partitions()) {
      for (ConsumerRecord<byte[], ByteBuffer> record : records.records(partition)) {
        answerer.answer(record);
        outbox.advancePast(partition, record);
        if (outbox.isDueAfterRecord()) {
          commit();
          if (!running) {
            return;
          }
        }
      }
    }
    // These offsets also pass transaction markers and aborted records, which would count as lag.
    outbox.advance(records.nextOffsets());
    if (inbox.isCaughtUp()) {
      outbox.hurry();
    }
    if (!outbox.isOpen()) {
      recovery.succeeded();
    } else if (outbox.isDue()) {
      commit();
    }
  }

  private void commit() {
    if (outbox.isOpen()) {
      outbox.commit(inbox.membership());
      recovery.succeeded();
    }
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    commit();
  }

  @Override
  public void onPartitionsLost(Collection<TopicPartition> partitions) {
    if (outbox.isOpen()) {
      throw new CommitFailedException("the group gave our partitions to another member");
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}

  /** Asks the loop to commit and end. Any thread may call this and the methods below. */
  void stop() {
    running = false;
    inbox.wakeUp();
  }

  Duration timeFailing() {
    return recovery.timeFailing();
  }

  List<Metric> clientMetrics() {
    return Stream.<Metric>concat(inbox.metrics(), outbox.metrics()).toList();
  }
}
