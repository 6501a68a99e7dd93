package dev.hideseek.loop.internal.worker;

import dev.hideseek.cluster.internal.Clock;
import dev.hideseek.cluster.internal.ProducerBufferSizes;
import dev.hideseek.loop.Handler;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.Outcome;
import dev.hideseek.loop.internal.batch.Batch;
import dev.hideseek.loop.internal.batch.CommitPolicy;
import dev.hideseek.loop.internal.config.WorkerConfig;
import dev.hideseek.loop.internal.input.InputReader;
import dev.hideseek.loop.internal.monitor.WorkerReporter;
import dev.hideseek.loop.internal.output.OutcomeSender;
import dev.hideseek.loop.internal.reply.ReplyAddress;
import dev.hideseek.loop.internal.reply.ReplyRouter;
import dev.hideseek.loop.internal.topics.TopicMetadataCache;
import dev.hideseek.loop.internal.writer.RecordWriter;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The loop of one thread. Each {@link #step} polls records, gives them to the handler, sends the
 * outcomes, and commits when the batch is due.
 *
 * <p>There is one way to recover from a failed batch. The worker discards the batch, closes its
 * producers, and reads again from the group's committed offsets. See {@link #abortBatch}.
 */
public final class Worker implements AutoCloseable {
  /**
   * This thread's settings. Its {@code loop()} has the user's settings, which all threads share.
   */
  private final WorkerConfig config;

  /**
   * Caches the metadata of the pipeline topics (the input, output and dead-letter topics) and of
   * the reply topics. A background thread refreshes it.
   */
  private final TopicMetadataCache topics;

  private final InputReader input;

  /** Calls the user's code. Whatever that code throws becomes a {@code HandlerFailure}. */
  private final GuardedHandler handler;

  /** A {@code TransactionalWriter} for exactly-once, or an {@code AtLeastOnceWriter}. */
  private final RecordWriter writer;

  /**
   * Updates the loop's counts and its health, and writes the log. The health tells a readiness
   * probe whether the workers are making progress. It has no effect on the processing.
   */
  private final WorkerReporter reporter;

  /** The system's clock, or a test's. As a {@code LongSupplier}, it supplies {@code nanoTime()}. */
  private final Clock clock;

  /** The same clock. To save time, it repeats its last reading for a few fast records. */
  private final RecordClock recordClock;

  /**
   * A record can name a topic in its headers, to get a copy of its outcome there as a reply. This
   * finds the reply's partition, and tracks which of those partitions are down. A partition is down
   * if its metadata says so, or if writes to it have failed several times.
   */
  private final ReplyRouter replyRouter;

  private final OutcomeSender sender;
  private final CommitPolicy commitPolicy;
  private final FailurePolicy failurePolicy;

  /** All work since the last commit. It is volatile for {@link #abortIfReplyTopicDeleted}. */
  private volatile Batch batch = new Batch();

  /**
   * The {@code buffer.memory} and {@code batch.size} of the running producers. It is null while the
   * worker has no producers, which makes the next step call {@link #connect}.
   */
  private @Nullable ProducerBufferSizes producerBufferSizes;

  public Worker(
      WorkerConfig config,
      TopicMetadataCache topics,
      InputReader input,
      Handler handler,
      RecordWriter writer,
      WorkerReporter reporter,
      Clock clock) {
    this.config = config;
    this.topics = topics;
    this.input = input;
    this.handler = new GuardedHandler(handler, config.transactionTimeout());
    this.writer = writer;
    this.reporter = reporter;
    this.clock = clock;
    recordClock = new RecordClock(clock);
    // A partition that still awaits the marker of an earlier transaction gets no more replies.
    replyRouter =
        new ReplyRouter(
            config.loop(), topics::metadataOfReplyTopics, writer::partitionsAwaitingMarkers, clock);
    sender = new OutcomeSender(config, topics, writer, this.handler::onUndeliverable, clock);
    long maxBatchHeapBytes = config.heapShareBytes();
    commitPolicy = new CommitPolicy(config.batchTimeout(), maxBatchHeapBytes, clock);
    failurePolicy = new FailurePolicy(config, clock);
  }

  /**
   * Runs the loop once, and returns how long the thread should pause before the next step. Every
   * {@code KafkaException} goes to {@link #abortBatch}, also one about a missing or re-created
   * topic. An exception leaves this method only if another attempt cannot help.
   */
  public Duration step() {
    try {
      if (needsNewProducers()) {
        connect();
      }
      poll();
      // Start offsets, such as those of a new group, are committed first. A restart can then tell
      // a new group from one whose offsets have expired.
      boolean mustCommit = batch.hasStartOffsets() || processUntilBatchIsFull();
      boolean caughtUp = !mustCommit && input.isCaughtUp();
      if (mustCommit || commitPolicy.isOverdue(batch, caughtUp)) {
        commit(caughtUp);
      } else if (caughtUp) {
        onCaughtUp();
      }
      return Duration.ZERO;
    } catch (KafkaException failure) {
      return abortBatch(failure);
    }
  }

  /**
   * The worker has no producers at the start and after a failure. They are also replaced when an
   * output topic gains partitions, because their buffers are sized for a number of partitions.
   */
  private boolean needsNewProducers() {
    if (producerBufferSizes == null) {
      return true;
    }
    int sizedForPartitions = producerBufferSizes.partitions();
    return !batch.isOpen() && topics.outputAndDeadLetterPartitions() > sizedForPartitions;
  }

  /** Starts new producers and seeks to the committed offsets. See {@link #needsNewProducers}. */
  private void connect() {
    producerBufferSizes = null;
    topics.refreshPipelineTopics();
    input.switchTopicIfRecreated();
    ProducerBufferSizes bufferSizes =
        config.bufferSizes(topics.outputAndDeadLetterPartitions(), sender.maxOutputBytes());
    // The order matters. The new producers make Kafka complete the transaction that the old ones
    // left open. Only then do the group's offsets tell whether that transaction was committed.
    writer.start(bufferSizes);
    input.subscribe(new RebalanceListener());
    input.seekToCommittedOffsets(input.assignment(), batch);
    producerBufferSizes = bufferSizes;
  }

  private void poll() {
    if (input.hasUnprocessedRecords()) {
      input.pollOnlyForRebalances();
    } else {
      try {
        boolean gotRecords = input.poll(commitPolicy.pollTimeout(batch));
        commitPolicy.onPoll(gotRecords);
      } catch (OffsetOutOfRangeException e) {
        input.seekToValidOffsets(e, batch);
      }
    }
    topics.throwIfPipelineTopicIsMissing();
    replyRouter.fetchMetadataOfReplyTopics(input::unprocessedRecords);
  }

  /** Returns true if the batch is full, and false if the polled records have run out first. */
  private boolean processUntilBatchIsFull() {
    if (!input.hasPolledData()) {
      return false;
    }
    long now = recordClock.exactNanoTime();
    batch.open(now);
    try {
      handler.beforePolledRecords(); // Lets the handler refresh a cache. It is optional.
      for (var record = input.next(batch); record != null; record = input.next(batch)) {
        process(record, now);
        now = recordClock.nanoTimeAfterRecord();
        if (commitPolicy.isFull(batch, now)) {
          return true;
        }
      }
      return false;
    } catch (GuardedHandler.HandlerFailure failure) {
      // The handler returned null or threw. Even a KafkaException from it ends up here, and stops
      // the loop.
      throw commitAndStop(failure);
    }
  }

  /** Handles one record, sends its outcome and its reply, and notes its offset. */
  private void process(ConsumerRecord<byte[], byte[]> record, long now) {
    ReplyAddress replyAddress = replyRouter.addressOf(record);
    if (replyAddress instanceof ReplyAddress.PartitionIsDown) {
      // The outcome and the reply belong in one transaction, so both wait for that partition. If
      // it stays down, the router gives up on it and returns Undeliverable instead.
      input.retryLater(record, /* degradesHealth= */ false);
      return;
    }
    // The time serves only to report a call that takes too long.
    Outcome outcome = handler.handle(record, now);
    if (outcome instanceof Outcome.Retry retry) {
      // A handler gives a reason if something is broken, and none for an ordinary short wait.
      var waitingRecords = input.retryLater(record, /* degradesHealth= */ retry.reason() != null);
      handler.prepareForRetry(waitingRecords); // Lets the handler start to load what they need.
      reporter.onRetry(record, retry.reason());
      return;
    }
    sender.send(record, outcome, replyAddress, batch);
    batch.addInputRecord(record);
  }

  /** No more records are waiting in Kafka, so readers should see the outcomes now. */
  private void onCaughtUp() {
    if (!batch.isOpen()) {
      // Under at-least-once, a delayed older commit may have overwritten the last one.
      writer.repeatLastCommitIfNeeded(input.consumer());
      resetBackoffAndReportHealthy();
      return;
    }
    // Under at-least-once a flush makes the outcomes visible. Under exactly-once only a commit
    // does.
    boolean visible = writer.flushIfVisibleWithoutCommit();
    if (!visible && !commitPolicy.isWaitingForNextFetch()) {
      commit(/* caughtUp= */ true);
    }
  }

  /**
   * Commits the batch's outcomes and offsets. Nothing is counted before this has succeeded.
   *
   * @param caughtUp lets the writer prepare for a small next batch, and only affects the latency
   */
  private void commit(boolean caughtUp) {
    Batch committing = batch;
    Map<TopicPartition, OffsetAndMetadata> offsets =
        input.withTopicIdInMetadata(committing.offsets());
    if (offsets.isEmpty()) {
      batch = new Batch();
      return;
    }
    long startedAt = clock.nanoTime();
    Duration timeInRoundTrips = writer.commit(offsets, input.consumer(), caughtUp);
    batch = new Batch();
    Duration duration = commitPolicy.onCommit(committing, startedAt, timeInRoundTrips);
    input.onCommit(offsets);
    sender.onCommit(offsets);
    replyRouter.markReplyPartitionsHealthy(committing);
    resetBackoffAndReportHealthy();
    reporter.onCommit(committing.counters(), duration, committing.oldestRecordAge(clock.now()));
  }

  private void resetBackoffAndReportHealthy() {
    failurePolicy.resetBackoff();
    if (!input.hasRetryThatDegradesHealth()) {
      reporter.onHealthy();
    }
  }

  /**
   * Discards the batch after a failure, and returns the pause before the next step. That step finds
   * no producers, and so calls {@link #connect}.
   */
  private Duration abortBatch(KafkaException failure) {
    boolean couldNotConnect = producerBufferSizes == null;
    Duration batchAge = batch.age(clock.nanoTime());
    Batch aborted = discardUncommittedWork();
    Duration pause = failurePolicy.pauseOrThrow(failure);
    if (FailurePolicy.isInstanceIdFenced(failure) || (couldNotConnect && input.isPollOverdue())) {
      // This closes the consumer, and connect() creates a new one. A fenced consumer is unusable,
      // and one that does not poll delays every rebalance.
      input.leaveGroup();
    }
    if (aborted.isOpen()) {
      commitPolicy.onAbort();
      // If one record or one reply partition caused the failure, the next attempt avoids it.
      sender.onAbort(aborted);
      replyRouter.noteFailedReplyWrites(aborted);
      topics.invalidateReplyTopics(); // Their metadata may be stale, so it is fetched again.
    }
    String cause = failurePolicy.describe(failure, batchAge);
    reporter.onFailure(cause, /* aborted= */ aborted.isOpen());
    return pause;
  }

  private Batch discardUncommittedWork() {
    Batch discarded = batch;
    batch = new Batch();
    input.discardAllPolledRecords();
    writer.close();
    producerBufferSizes = null;
    return discarded;
  }

  /** Commits the records before the one on which the handler failed, so a restart begins there. */
  private LoopException commitAndStop(GuardedHandler.HandlerFailure failure) {
    LoopException stop =
        new LoopException(String.valueOf(failure.getMessage()), failure.getCause());
    try {
      commit(/* caughtUp= */ false);
    } catch (KafkaException e) {
      stop.addSuppressed(e);
    }
    return stop;
  }

  /** Commits the open batch after the last step. If that fails, the next start repeats its work. */
  public void commitBeforeClosing() {
    commit(/* caughtUp= */ false);
  }

  @Override
  public void close() {
    Batch unused = discardUncommittedWork();
    input.leaveGroup();
  }

  /**
   * Fails the batch now if one of its replies waits for a topic that has been deleted. The producer
   * would otherwise wait for its time-out. A background thread calls this.
   */
  public void abortIfReplyTopicDeleted() {
    String deleted = topics.findDeletedReplyTopic(batch.topicsOfUnacknowledgedReplies());
    if (deleted != null) {
      writer.cancel(new KafkaException("the reply topic " + deleted + " was deleted"));
    }
  }

  /** Reports a handler call that has outlasted the time-out. A background thread calls this. */
  public void checkForSlowHandler() {
    // After the current call, the worker must notice if that call has used up the batch's time.
    recordClock.expire();
    String problem = handler.describeSlowCall(clock.nanoTime());
    if (problem != null) {
      reporter.onSlowHandler(problem);
    }
  }

  /**
   * The consumer calls this listener inside a poll, and that poll throws what the listener throws.
   */
  private final class RebalanceListener implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      input.throwIfTopicWasRecreated();
      input.seekToCommittedOffsets(partitions, batch);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      input.discardPolledRecords(partitions);
      commit(/* caughtUp= */ false);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      input.discardPolledRecords(partitions);
      // This process may have been paused, so its time-outs say nothing about a reply partition.
      replyRouter.forgetFailedReplyWrites();
      if (!batch.offsets().isEmpty()) {
        // Abort the batch now. After this poll has joined the group again, the consumer has a valid
        // generation, and Kafka would no longer reject the batch's outdated offsets.
        throw new CommitFailedException("the group gave our partitions to another member");
      }
    }
  }
}
