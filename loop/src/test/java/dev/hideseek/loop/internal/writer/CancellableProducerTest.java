package dev.hideseek.loop.internal.writer;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.internals.Sender;
import org.apache.kafka.clients.producer.internals.TransactionManager;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.utils.LogContext;
import org.junit.jupiter.api.Test;

class CancellableProducerTest {
  /** The state machine is that of Kafka's real producer, and the errors reach it as they would. */
  @Test
  void aSecondErrorAfterAFencingIsAKafkaExceptionLikeAnyOther() throws InterruptedException {
    TransactionManager transactions =
        new TransactionManager(new LogContext(), "id", 1_000, 10, new ApiVersions(), false);
    Runnable twoFailedBatches =
        () -> {
          transactions.maybeTransitionToErrorState(new ProducerFencedException("first"));
          transactions.maybeTransitionToErrorState(new InvalidProducerEpochException("second"));
        };
    Thread sender = new Sender.SenderThread("sender", twoFailedBatches, true);
    sender.start();
    sender.join();

    CancellableProducer producer = new CancellableProducer(new MockProducer<>());
    assertThatThrownBy(
            () -> producer.runOrThrowIfCancelled(unused -> transactions.beginTransaction()))
        .isInstanceOf(KafkaException.class)
        .hasCauseInstanceOf(IllegalStateException.class);
  }
}
