package dev.hideseek.consumer.internal.answer;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** All that the loop knows of the job: a record goes in, and its answer comes out. */
public interface Handler {
  /**
   * Called by one thread only, inside a transaction. So it must never wait for more than a moment.
   */
  Answer answer(ConsumerRecord<byte[], ByteBuffer> record);
}
