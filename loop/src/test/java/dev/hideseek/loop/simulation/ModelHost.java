package dev.hideseek.loop.simulation;

import static dev.hideseek.loop.simulation.Scheduler.MILLI;
import static dev.hideseek.loop.simulation.Scheduler.SECOND;

import dev.hideseek.cluster.internal.Clock;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.loop.internal.runtime.Platform;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.serialization.Deserializer;

/**
 * The machine under one process of the loop. It makes the model clients, and can crash or freeze.
 */
final class ModelHost implements Platform {
  /** What can happen to a request. */
  enum RequestFault {
    NONE,
    CRASH_BEFORE,
    CRASH_AFTER,

    /** The whole process stands still for a while, as in a long garbage collection. */
    FREEZE,
    LOST_REQUEST,
    LOST_RESPONSE,

    /** The request reaches the broker only after the client has given it up. */
    LATE_REQUEST
  }

  /** Applies a fault to the next request whose name matches, and then runs {@code onMatch}. */
  record Trigger(RequestFault fault, Predicate<String> matches, Runnable onMatch) {}

  final ModelKafka kafka;
  final Scheduler time;
  final EventTrace trace;
  final List<ModelConsumer> consumers = new ArrayList<>();
  final Deque<Trigger> triggers = new ArrayDeque<>();

  /** The newest producer of each client id. */
  final Map<String, ModelProducer> producers = new HashMap<>();

  /**
   * How likely it is that a request or its response is delayed, so that other things come first.
   */
  double jitter;

  boolean alive = true;
  boolean producersCanConnect = true;
  private long frozenUntil;

  long acknowledgedCommits;
  long acknowledgedOutcomes;

  /** How often a producer has sent what was ready, to one leader or to several at once. */
  long writes;

  /** Kafka's admin client logs a warning each time that it is refused an unstable offset. */
  long unstableOffsetWarnings;

  long largestCommit;
  int largestPoll;
  int producersMade;
  int producersOpen;
  Map<String, Object> lastProducerConfig;

  ModelHost(ModelKafka kafka, EventTrace trace) {
    this.kafka = kafka;
    this.trace = trace;
    time = kafka.time;
  }

  @Override
  public Clock clock() {
    return time;
  }

  @Override
  public Admin admin(Connection connection) {
    Map<String, Object> config =
        Map.of("client.id", "admin", "request.timeout.ms", connection.timeout().toMillis());
    return ApiProxy.of(Admin.class, new ModelAdmin(new ModelClient(this, config, () -> true)));
  }

  @Override
  public Consumer<byte[], byte[]> consumer(
      Connection connection, Map<String, Object> config, Deserializer<byte[]> deserializer) {
    ModelConsumer consumer =
        new ModelConsumer(new ModelClient(this, config, () -> true), deserializer);
    consumers.add(consumer);
    return ApiProxy.of(Consumer.class, consumer);
  }

  @Override
  public Producer<byte[], byte[]> producer(Connection connection, Map<String, Object> config) {
    ModelClient client = new ModelClient(this, config, () -> producersCanConnect);
    ModelProducer producer = new ModelProducer(client);
    producersMade++;
    producersOpen++;
    lastProducerConfig = config;
    producers.put(client.id, producer);
    return ApiProxy.of(Producer.class, producer);
  }

  /** Returns the fault that is due for this request. It carries out a freeze or an early crash. */
  RequestFault faultFor(String request) {
    if (triggers.isEmpty() || !triggers.peek().matches.test(request)) {
      return RequestFault.NONE;
    }
    Trigger trigger = triggers.remove();
    trigger.onMatch.run();
    if (trigger.fault == RequestFault.CRASH_BEFORE) {
      crash();
    } else if (trigger.fault == RequestFault.FREEZE) {
      freeze(time.between(SECOND, 25 * SECOND));
    }
    return trigger.fault;
  }

  /** Returns how long a request or a response with this many bytes is on its way. */
  long oneWayNanos(long bytes) {
    long delay = jitter > 0 && time.chance(jitter) ? time.between(MILLI, 200 * MILLI) : 0;
    return kafka.roundTrip / 2 + bytes * SECOND / kafka.bytesPerSecond + delay;
  }

  /** Returns for how much longer the process stands still, or 0. */
  long frozenNanos() {
    return Math.max(0, frozenUntil - time.getAsLong());
  }

  /** Blocks a thread of this process. The thread does not wake up while the process is frozen. */
  boolean await(BooleanSupplier condition, long nanos) {
    time.await(() -> !alive || condition.getAsBoolean(), nanos);
    while (frozenNanos() > 0) {
      time.pause(frozenNanos());
    }
    requireAlive();
    return condition.getAsBoolean();
  }

  void pause(long nanos) {
    await(() -> false, nanos);
  }

  /**
   * Lets a message travel. For speed, nothing else happens during a trip of under a millisecond.
   */
  void travel(long nanos) {
    if (nanos < MILLI && frozenNanos() == 0) {
      requireAlive();
      time.spend(nanos);
    } else {
      pause(nanos);
    }
  }

  void requireAlive() {
    if (!alive) {
      throw new Scheduler.Killed();
    }
  }

  void crash() {
    alive = false;
    trace.add("host", "crashes", "");
    stopHeartbeats(Long.MAX_VALUE);
  }

  void endSessions() {
    consumers.forEach(consumer -> consumer.membership.endSession());
  }

  void freeze(long nanos) {
    frozenUntil = time.getAsLong() + nanos;
    kafka.disturbFor(nanos);
    kafka.someClientFrozenUntil = Math.max(kafka.someClientFrozenUntil, frozenUntil);
    stopHeartbeats(nanos);
  }

  private void stopHeartbeats(long nanos) {
    for (ModelConsumer consumer : consumers) {
      if (nanos > consumer.membership.sessionTimeout) {
        time.after(consumer.membership.sessionTimeout, consumer.membership::endSession);
      }
    }
  }
}
