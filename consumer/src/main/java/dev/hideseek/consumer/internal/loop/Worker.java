package dev.hideseek.consumer.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.consumer.internal.answer.Answerer;
import dev.hideseek.consumer.internal.delivery.Dispatcher;
import dev.hideseek.consumer.internal.delivery.OutputLimits;
import dev.hideseek.consumer.internal.delivery.ReplyTopics;
import dev.hideseek.consumer.internal.delivery.Tally;
import dev.hideseek.schemas.Topics;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One thread's loop: poll, answer, deliver, commit. It owns its clients and its workspace. */
final class Worker implements ConsumerRebalanceListener {
  private final Inbox inbox;
  private final Answerer answerer;
  private final Dispatcher dispatcher;
  private final Outbox outbox;
  private final Recovery recovery;
  private final Totals totals;
  private final CommitPolicy policy;
  private volatile boolean running = true;

  Worker(ClientSettings clients, Cluster cluster, Totals totals, ClientMetrics metrics) {
    Settings settings = clients.settings();
    Topics topics = settings.topics();
    OutputLimits limits = new OutputLimits(topics, cluster, clients.largestRecord());
    ReplyTopics replies =
        new ReplyTopics(settings.replyTopics(), topics, cluster, clients.largestRecord());
    this.totals = totals;
    policy = new CommitPolicy(clients.longestTransaction(), clients.heapShare());
    inbox = new Inbox(clients, new Positions(topics.queries(), cluster, totals), metrics, this);
    answerer = new Answerer(settings.search(), topics.queries());
    outbox = new Outbox(clients, limits, policy, metrics);
    dispatcher = new Dispatcher(topics, limits, replies, outbox);
    recovery = new Recovery(clients, inbox, dispatcher, outbox, totals);
  }

  /** Runs until it is stopped, or throws what it cannot recover from. */
  void run() {
    try (inbox) {
      recovery.repeatWhile(() -> running, this::work);
    }
  }

  private void work() {
    while (running && !outbox.isOutgrown()) {
      ConsumerRecords<byte[], ByteBuffer> records = inbox.poll(policy.timeLeft());
      // These offsets also pass transaction markers and aborted records, which would count as lag.
      Map<TopicPartition, OffsetAndMetadata> reached = inbox.nextOffsets(records);
      dispatcher.startPoll();
      for (TopicPartition partition : records.partitions()) {
        OffsetAndMetadata next = requireNonNull(reached.remove(partition));
        if (running && answerAll(partition, records.records(partition))) {
          outbox.advance(partition, next);
        }
      }
      reached.forEach(outbox::advance);
      boolean caughtUp = inbox.isCaughtUp();
      if (caughtUp) {
        policy.caughtUp();
        if (!outbox.isOpen()) {
          recovery.succeeded();
        }
      }
      // While a backlog flows, the commit comes after a record, where a turn can end too.
      if (policy.isDue() && (caughtUp || records.isEmpty())) {
        commit();
      }
    }
    commit();
  }

  /** Returns false if it left some of the records for later. */
  private boolean answerAll(
      TopicPartition partition, List<ConsumerRecord<byte[], ByteBuffer>> records) {
    inbox.startTurn(partition);
    Iterator<ConsumerRecord<byte[], ByteBuffer>> rest = records.iterator();
    for (OffsetAndMetadata next; (next = answerUntilDue(rest)) != null; ) {
      outbox.advance(partition, next);
      commit();
      if (!running || inbox.endTurnIfOver(partition, next)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the offset at which the transaction came due, or null if the records ran out first. */
  private @Nullable OffsetAndMetadata answerUntilDue(
      Iterator<ConsumerRecord<byte[], ByteBuffer>> records) {
    while (records.hasNext()) {
      ConsumerRecord<byte[], ByteBuffer> record = records.next();
      dispatcher.deliver(record, answerer.answer(record));
      if (policy.isDueAfterRecord()) {
        return new OffsetAndMetadata(record.offset() + 1, record.leaderEpoch(), "");
      }
    }
    return null;
  }

  private void commit() {
    if (outbox.isOpen()) {
      long start = System.nanoTime();
      Tally work = dispatcher.committed(outbox.commit(inbox::mark, inbox.membership()));
      recovery.succeeded();
      totals.countCommit(work, Duration.ofNanos(System.nanoTime() - start));
    }
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
    inbox.rewind(partitions).forEach(outbox::advance);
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

  /** Asks the loop to commit and end. Any thread may call this and the method below. */
  void stop() {
    running = false;
    inbox.wakeUp();
  }

  Recovery.@Nullable Trouble trouble() {
    return recovery.trouble();
  }
}
