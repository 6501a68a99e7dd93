package dev.hideseek.testkit;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** One fault in the network, in force until it is closed. */
public final class NetworkFault implements AutoCloseable {
  /** What a fault does to a frame, on the thread that carries it. */
  interface Effect {
    /** Returns whether the frame goes on. */
    boolean apply(NetworkFault fault, Link link, Link.Frame frame) throws Exception;
  }

  private final Predicate<Link.Frame> chosen;
  private final int maxHits;
  private final Effect effect;
  private final AtomicInteger hits = new AtomicInteger();
  private final CountDownLatch closed = new CountDownLatch(1);

  NetworkFault(Predicate<Link.Frame> chosen, int maxHits, Effect effect) {
    this.chosen = chosen;
    this.maxHits = maxHits;
    this.effect = effect;
  }

  /** Returns how many requests and replies it has met. */
  public int hits() {
    return hits.get();
  }

  public NetworkFault awaitHit() {
    Wait.until("traffic to meet the fault", () -> hits() > 0);
    return this;
  }

  /** Ends the fault, and lets go of what it is holding up. */
  @Override
  public void close() {
    closed.countDown();
  }

  boolean isClosed() {
    return closed.getCount() == 0;
  }

  boolean lets(Link link, Link.Frame frame) throws Exception {
    boolean hit =
        !isClosed()
            && chosen.test(frame)
            && hits.getAndUpdate(n -> n < maxHits ? n + 1 : n) < maxHits;
    return !hit || effect.apply(this, link, frame);
  }

  /** Holds up the calling thread for this long, or until the fault is closed. */
  void hold(long nanos) throws InterruptedException {
    boolean unused = closed.await(nanos, NANOSECONDS);
  }
}
