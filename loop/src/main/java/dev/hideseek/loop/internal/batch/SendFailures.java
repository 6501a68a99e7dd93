package dev.hideseek.loop.internal.batch;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Set;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.jspecify.annotations.Nullable;

/**
 * The send errors of one batch. When one record fails, the producer fails many others with it, so
 * this class works out which record was the cause. The producer's I/O thread adds to it.
 */
public final class SendFailures {
  /** A record and the error that it got. */
  public record Failure(SentRecord record, Exception error) {}

  private final Set<TopicPartition> failedReplyPartitions = new HashSet<>();
  private volatile @Nullable Exception firstError;
  private @Nullable Failure cause;
  private boolean outputOrDeadLetterFailed;

  synchronized void add(SentRecord record, Exception error) {
    if (firstError == null) {
      firstError = error;
    }
    // The records that share a producer batch with an invalid one get a plain KafkaException.
    if (cause == null && error instanceof ApiException && !isAboutAnotherTopic(error, record)) {
      cause = new Failure(record, error);
    }
    if (record.kind() != SentRecord.Kind.REPLY) {
      outputOrDeadLetterFailed = true;
    } else if (!isAboutAnotherTopic(error, record)) {
      failedReplyPartitions.add(
          new TopicPartition(record.topic(), requireNonNull(record.partition())));
    }
  }

  /** A record that is sent after a failure would fail too, and make the cause harder to see. */
  public void throwIfAny() {
    Exception error = firstError;
    if (error != null) {
      throw new KafkaException("a record could not be written", error);
    }
  }

  /**
   * Returns the record that made the batch fail. It returns null if no record failed, or if the
   * cluster as a whole was at fault.
   */
  public synchronized @Nullable Failure failureThatCausedAbort() {
    // A batch is flushed long before a record times out. If an outcome was still unwritten at that
    // time, the network or the cluster was down, and not just a reply partition.
    boolean isOutage =
        cause != null && cause.error instanceof RetriableException && outputOrDeadLetterFailed;
    return isOutage ? null : cause;
  }

  public synchronized boolean hasFailed(TopicPartition replyPartition) {
    return failedReplyPartitions.contains(replyPartition);
  }

  /** If an ACL denies one topic, the records for all other topics get the same error. */
  private static boolean isAboutAnotherTopic(Exception error, SentRecord record) {
    return error instanceof TopicAuthorizationException denied
        && !denied.unauthorizedTopics().isEmpty()
        && !denied.unauthorizedTopics().contains(record.topic());
  }
}
