package dev.hideseek.cli.internal.io;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.producer.HideseekClient;
import dev.hideseek.producer.RejectedException;
import dev.hideseek.schemas.Outcome;
import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Query;
import dev.hideseek.schemas.Rejection;
import dev.hideseek.schemas.internal.Decoded;
import dev.hideseek.tools.internal.files.Entry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.header.Header;

/**
 * Asks many queries at once and prints the outcomes in the input's order. One thread reads and
 * asks, while the caller's thread prints. A window bounds the answers that can wait their turn.
 */
public final class OrderedAsks {
  private static final int WINDOW_BYTES = 32 << 20;
  private static final int BYTES_IN_FLIGHT = 1024;

  /** One ask may queue for long. The timeout applies to a time in which no answer arrives. */
  private static final Duration NO_DEADLINE = Duration.ofDays(365);

  private final HideseekClient client;
  private final List<Header> headers;
  private final Duration timeout;
  private final Semaphore window = new Semaphore(WINDOW_BYTES);
  private final BlockingQueue<Slot> slots = new LinkedBlockingQueue<>();
  private final AtomicLong arrivals = new AtomicLong();

  public OrderedAsks(HideseekClient client, List<Header> headers, Duration timeout) {
    this.headers = headers;
    this.client = client;
    this.timeout = timeout;
  }

  /** Returns the exit status. */
  public int run(QueryInput input, OutputFormat format) throws Exception {
    Thread asker = new Thread(() -> askAll(input), "hideseek-ask");
    asker.setDaemon(true);
    asker.start();
    try (Printer printer = format.open()) {
      while (true) {
        if (slots.isEmpty()) {
          printer.flush();
        }
        Slot slot = slots.take();
        if (!slot.outcome.isDone()) {
          printer.flush();
        }
        Outcome outcome = await(slot.outcome).orElse(null);
        if (outcome == null) {
          return printer.status();
        }
        if (outcome instanceof Rejection rejection) {
          input.report(slot.line, rejection.message());
        }
        printer.print(outcome);
        window.release(slot.bytes);
      }
    }
  }

  private void askAll(QueryInput input) {
    try {
      for (Entry entry; (entry = input.next()) != null; ) {
        int bytes = expectedBytes(entry.decoded());
        window.acquire(bytes);
        slots.add(new Slot(entry.line(), bytes, ask(entry)));
      }
      slots.add(new Slot(0, 0, CompletableFuture.completedFuture(Optional.empty())));
    } catch (Exception | Error e) {
      slots.add(new Slot(0, 0, CompletableFuture.failedFuture(e)));
    }
  }

  private CompletableFuture<Optional<Outcome>> ask(Entry entry) {
    if (entry.decoded() instanceof Decoded.Invalid invalid) {
      return CompletableFuture.completedFuture(Optional.of(invalid.toRejection(null)));
    }
    return client
        .ask(entry.key(), ((Decoded.Valid) entry.decoded()).query(), headers, NO_DEADLINE)
        .handle(
            (result, error) -> {
              arrivals.incrementAndGet();
              if (error != null && !(error instanceof RejectedException)) {
                throw new CompletionException(error);
              }
              return Optional.of(
                  error instanceof RejectedException rejected ? rejected.rejection() : result);
            });
  }

  private Optional<Outcome> await(Future<Optional<Outcome>> outcome) throws Exception {
    while (true) {
      long before = arrivals.get();
      try {
        return outcome.get(timeout.toMillis(), MILLISECONDS);
      } catch (ExecutionException e) {
        throw e.getCause() instanceof Exception cause ? cause : e;
      } catch (TimeoutException e) {
        if (arrivals.get() == before) {
          throw new CommandFailure(
              Exit.KAFKA,
              "no answer came for "
                  + timeout.toMillis() / 1e3
                  + " s; is `hideseek serve` running on these topics? What was sent stays in Kafka");
        }
      }
    }
  }

  /** A path is never longer than the straight walk. */
  private static int expectedBytes(Decoded decoded) {
    if (decoded instanceof Decoded.Valid valid && valid.query().pathFormat() == PathFormat.FULL) {
      Query query = valid.query();
      // Nor, on the way up, than a walk over half of n and two moves for each doubling.
      int length =
          query.n() > query.k()
              ? query.n() - query.k()
              : Math.min(query.k() - query.n(), query.n() / 2 + 40);
      return BYTES_IN_FLIGHT + Integer.BYTES * length;
    }
    return BYTES_IN_FLIGHT;
  }

  /** An empty outcome marks the end of the input. */
  private record Slot(long line, int bytes, CompletableFuture<Optional<Outcome>> outcome) {}
}
