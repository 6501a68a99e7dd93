package dev.hideseek.producer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Clients;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.producer.internal.OutcomeTail;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.DeadLetter;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.schemas.internal.JsonErrors;
import dev.hideseek.schemas.internal.OutcomeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** The asks in flight, and the thread that matches outcomes to them by a header. */
final class AwaitedAnswers implements AutoCloseable {
  private static final String HEADER = "hideseek.ask";

  private final long clientId = UUID.randomUUID().getLeastSignificantBits();
  private final AtomicLong nextNumber = new AtomicLong();
  private final Map<Long, Ask<?>> waiting = new ConcurrentHashMap<>();
  private final OutcomeReader reader = new OutcomeReader();
  private final Connection connection;
  private final Semaphore room;
  private final OutcomeTail tail;
  private final Thread thread;

  /** Why no more answers will come; null while they may. */
  private volatile @Nullable RuntimeException end;

  AwaitedAnswers(Connection connection, Topics topics, int maxInFlight) {
    this.connection = connection;
    room = new Semaphore(maxInFlight);
    tail = new OutcomeTail(connection, topics);
    thread = new Thread(this::read, "hideseek-client");
    thread.setDaemon(true);
    thread.start();
  }

  @SuppressWarnings(
      "FutureReturnValueIgnored") // The stages only complete the answer or clean up after it.
  <T> CompletableFuture<T> await(
      Query query,
      Duration timeout,
      Reading<T> reading,
      Function<Header, CompletableFuture<Source>> send) {
    try {
      room.acquire();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    long number = nextNumber.getAndIncrement();
    Ask<T> ask = new Ask<>(query, reading, new CompletableFuture<>(), new CompletableFuture<>());
    waiting.put(number, ask);
    ask.answer
        .orTimeout(MILLISECONDS.convert(timeout), MILLISECONDS)
        .whenComplete(
            (result, error) -> {
              waiting.remove(number);
              room.release();
            });
    if (end != null) {
      ask.answer.completeExceptionally(end);
      return ask.answer;
    }
    byte[] tag = ByteBuffer.allocate(2 * Long.BYTES).putLong(clientId).putLong(number).array();
    send.apply(new RecordHeader(HEADER, tag))
        .whenComplete(
            (source, error) -> {
              if (error == null) {
                ask.source.complete(source);
              } else {
                ask.answer.completeExceptionally(error);
              }
            });
    return ask.answer;
  }

  boolean hasFailed() {
    return end != null;
  }

  /** Cancels the asks, and returns once the consumer is closed. */
  @Override
  public void close() {
    endWith(new CancellationException("the client was closed"));
    tail.wakeup();
    try {
      // A caller's callback may close the client from the reading thread itself.
      if (!thread.equals(Thread.currentThread())) {
        thread.join(Clients.CLOSE_TIMEOUT.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void read() {
    try (tail) {
      while (end == null) {
        tail.poll(Duration.ofMillis(200)).forEach(this::match);
      }
    } catch (RuntimeException | Error e) {
      if (end == null) {
        endWith(connection.explain(e));
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The stage only completes the answer.
  private void match(ConsumerRecord<byte[], ByteBuffer> record) {
    byte[] tag = EventHeaders.bytes(record.headers(), HEADER);
    if (tag == null || tag.length != 2 * Long.BYTES || ByteBuffer.wrap(tag).getLong() != clientId) {
      return;
    }
    Ask<?> ask = waiting.get(ByteBuffer.wrap(tag).getLong(Long.BYTES));
    if (ask == null) {
      return;
    }
    if (tail.isDeadLetter(record)) {
      DeadLetter letter = DeadLetter.of(record);
      // Only the send knows the query's timestamp.
      ask.source.thenAccept(
          source ->
              ask.answer.completeExceptionally(
                  new RejectedException(
                      new Rejection(ask.query.id(), letter.code(), letter.message(), source))));
      return;
    }
    try {
      ask.complete(reader, record.value());
    } catch (IOException e) {
      ask.answer.completeExceptionally(
          new ClusterException(
              record.topic()
                  + "-"
                  + record.partition()
                  + " offset "
                  + record.offset()
                  + " holds no result: "
                  + JsonErrors.reason(e),
              e));
    }
  }

  private void endWith(RuntimeException cause) {
    end = cause;
    waiting.values().forEach(ask -> ask.answer.completeExceptionally(cause));
  }

  /** Turns a result's value into what the caller asked for. */
  interface Reading<T> {
    T read(OutcomeReader reader, ByteBuffer value) throws IOException;
  }

  private record Ask<T>(
      Query query,
      Reading<T> reading,
      CompletableFuture<Source> source,
      CompletableFuture<T> answer) {
    void complete(OutcomeReader reader, ByteBuffer value) throws IOException {
      answer.complete(reading.read(reader, value));
    }
  }
}
