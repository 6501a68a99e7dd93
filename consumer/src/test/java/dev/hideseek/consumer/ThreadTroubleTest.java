package dev.hideseek.consumer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.testkit.Wait;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a broker cannot be made to do on demand: stall or break one thread at a chosen record. */
@Timeout(120)
class ThreadTroubleTest extends ProcessorFixture {
  /** Runs a test's action inside the processor's thread, as it sends a result. */
  public static final class Hook
      implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], ByteBuffer> {
    private static volatile Runnable action;

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
      action.run();
      return record;
    }

    @Override
    public ConsumerRecords<byte[], ByteBuffer> onConsume(
        ConsumerRecords<byte[], ByteBuffer> records) {
      return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  /**
   * Passes only if the offsets are in the transaction, where the group can refuse a former member.
   */
  @Test
  void exactlyOneOutcomeWhenAStalledThreadWakesAfterAnotherDidItsWork() {
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Void> wake = new CompletableFuture<>();
    Hook.action =
        () -> {
          stalled.complete(null);
          wake.join();
        };
    sendNumbered(0, 100);
    Processor zombie =
        start(
            builder(
                Map.of(
                    "interceptor.classes",
                    Hook.class.getName(),
                    "max.poll.interval.ms",
                    1_000,
                    "transaction.timeout.ms",
                    100_000)));
    stalled.join();
    try (Processor successor = start()) {
      pipeline.awaitDrained();
    } finally {
      wake.complete(null);
    }
    sendNumbered(100, 100);
    pipeline.awaitDrained();
    zombie.close();
    assertEachAnsweredOnce(200);
  }

  @Test
  void aThreadThatDiesStopsTheOthersAndLosesNothing() {
    AtomicInteger sends = new AtomicInteger();
    Hook.action =
        () -> {
          if (sends.incrementAndGet() == 50) {
            throw new StackOverflowError("planted");
          }
        };
    sendNumbered(0, 100);
    Processor broken =
        start(builder(Map.of("interceptor.classes", Hook.class.getName())).threads(2));
    assertThatThrownBy(broken::await)
        .isInstanceOf(ProcessorException.class)
        .hasMessageContaining("died")
        .hasMessageContaining("planted");
    Wait.until(
        "every thread to end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("hideseek-worker")));
    start();
    assertEachAnsweredOnce(100);
  }

  @Test
  void closingCommitsWhatIsInHand() {
    CompletableFuture<Void> working = new CompletableFuture<>();
    Hook.action = () -> working.complete(null);
    sendNumbered(0, 20_000);
    Processor processor = start(builder(Map.of("interceptor.classes", Hook.class.getName())));
    working.join();
    processor.close();
    int answered = pipeline.results().size();
    assertThat(answered).isPositive();
    Wait.until("offsets for exactly those results", () -> pipeline.committed() == answered);
  }
}
