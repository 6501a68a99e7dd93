package dev.hideseek.loop;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Your code: it decides what becomes of each record on the input topic.
 *
 * <p>Each of the loop's threads has a handler of its own, so a handler needs no locks. The records
 * of one partition arrive in the order of their offsets.
 *
 * <p>After a failure the loop may call a handler again for the same record. Only one of the
 * outcomes is committed, but anything else that the handler does, such as a write to a database,
 * happens again.
 */
@FunctionalInterface
public interface Handler {
  /**
   * Returns the outcome of one record. The record's key and value may be null. Do not change their
   * bytes or the record's headers, because the loop copies them to the records that it writes.
   *
   * <p>The call should take much less than {@code transaction.timeout.ms}, which is 10 seconds by
   * default. If you would have to wait for something, return {@link Outcome#retry} instead.
   *
   * @throws Exception to stop the loop. The loop commits the records before this one, and {@link
   *     Loop#await()} throws a {@link LoopException} with this record's topic, partition and
   *     offset. The next start begins with this record. Returning null has the same effect.
   */
  Outcome handle(ConsumerRecord<byte[], byte[]> record) throws Exception;

  /**
   * Is called before each uninterrupted series of calls to {@link #handle}. A poll or a commit ends
   * such a series. Use it for work that would cost too much for every record, such as clearing a
   * cache.
   */
  default void beforePolledRecords() {}

  /**
   * Is called after {@link #handle} has asked for a retry, with that record and the polled records
   * that wait behind it. A handler can start to load what those records will need, so that they do
   * not each wait in turn.
   */
  default void prepareForRetry(List<ConsumerRecord<byte[], byte[]>> waitingRecords) {}

  /**
   * Returns the dead letter to write when the output topic cannot take the value that {@link
   * #handle} has just returned for this record, for example because it is too large. By default the
   * code is {@code undeliverable}, and the message is the reason.
   */
  default Outcome.DeadLetter onUndeliverable(ConsumerRecord<byte[], byte[]> record, String reason) {
    return Outcome.deadLetter("undeliverable", reason);
  }
}
