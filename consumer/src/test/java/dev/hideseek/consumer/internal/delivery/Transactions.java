package dev.hideseek.consumer.internal.delivery;

import java.lang.reflect.Proxy;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Transactions that go nowhere, for tests of what decides about them. */
public final class Transactions {
  private static final ConsumerRecord<byte[], byte[]> QUERY =
      new ConsumerRecord<>("queries", 0, 0, null, null);

  private Transactions() {}

  public static Transaction begunAt(long nanos) {
    return new Transaction(
        (Output)
            Proxy.newProxyInstance(
                Output.class.getClassLoader(),
                new Class<?>[] {Output.class},
                (output, method, arguments) -> null),
        nanos);
  }

  public static void answerOne(Transaction transaction, int bytes) {
    transaction.noteQuery(0);
    transaction.send(Delivery.Kind.RESULT, QUERY, new ProducerRecord<>("results", null), bytes);
  }
}
