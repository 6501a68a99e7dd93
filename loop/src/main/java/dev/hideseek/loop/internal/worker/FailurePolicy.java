package dev.hideseek.loop.internal.worker;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.internal.config.Backoff;
import dev.hideseek.loop.internal.config.WorkerConfig;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Decides whether a worker tries again after a Kafka failure, and describes the failure. Kafka's
 * clients wrap their errors, so {@link Causes} is used to search an exception's chain of causes.
 */
public final class FailurePolicy {
  /** Two processes with the same instance id fence each other in turn well within this time. */
  private static final long REPEATED_FENCING_NANOS = MINUTES.toNanos(5);

  private static final Pattern NATIVE_CODEC = Pattern.compile("xerial\\.snappy|luben\\.zstd");

  /** Only a person can fix these errors. {@link #throwIfFatal} knows a few more. */
  private static final List<Class<? extends Throwable>> FATAL_ERRORS =
      List.of(
          AuthenticationException.class,
          AuthorizationException.class,
          UnsupportedVersionException.class,
          InvalidSessionTimeoutException.class,
          InconsistentGroupProtocolException.class);

  private final WorkerConfig config;
  private final LongSupplier nanoClock;
  private long lastFencedAt;
  private long consecutiveFailures;

  FailurePolicy(WorkerConfig config, LongSupplier nanoClock) {
    this.config = config;
    this.nanoClock = nanoClock;
    lastFencedAt = nanoClock.getAsLong() - REPEATED_FENCING_NANOS;
  }

  /**
   * Tells whether the group has given this worker's {@code group.instance.id} to another member.
   * That id is the instance id, which the user gives to the process, followed by the thread's
   * number.
   */
  static boolean isInstanceIdFenced(KafkaException failure) {
    return Causes.include(failure, FencedInstanceIdException.class);
  }

  /** Returns the pause before the next attempt, or throws if the failure must stop the loop. */
  Duration pauseOrThrow(KafkaException failure) {
    throwIfFatal(failure);
    return Backoff.exponentialDelay(consecutiveFailures++);
  }

  void resetBackoff() {
    consecutiveFailures = 0;
  }

  private void throwIfFatal(KafkaException failure) {
    // The consumer wraps whatever our rebalance listener throws.
    LoopException stop = Causes.find(failure, LoopException.class);
    if (stop != null) {
      throw stop;
    }
    ConfigException misconfigured = Causes.find(failure, ConfigException.class);
    if (misconfigured != null) {
      throw misconfigured;
    }
    if (isInstanceIdFenced(failure)) {
      throwIfFencedTwice(failure);
    }
    throwIfCodecIsMissing(failure);
    // The producer has no exception class for this error, so only the message shows it.
    if (Causes.rootMessage(failure).contains("transaction.max.timeout.ms")) {
      throw new ConfigException(
          "transaction.timeout.ms is "
              + config.transactionTimeout().toMillis()
              + ", which is more than the broker's transaction.max.timeout.ms allows; lower the"
              + " first or raise the second");
    }
    // connection() holds the user's Kafka properties. Its explain() uses them to wrap a failure in
    // an exception that says what to fix, with no secrets in it.
    Connection connection = config.loop().connection();
    if (Causes.include(failure, TransactionalIdAuthorizationException.class)) {
      // Kafka's own error does not name the id.
      throw connection.explain(
          new TransactionalIdAuthorizationException(
              "grant Write on the transactional ids with the prefix "
                  + LogText.escape(config.loop().group())
                  + "-"));
    }
    if (!isDeniedReplyTopic(failure)
        && FATAL_ERRORS.stream().anyMatch(type -> Causes.include(failure, type))) {
      throw connection.explain(failure);
    }
  }

  /**
   * A missing ACL on a reply topic is not fatal, because the loop can skip those replies. If
   * replies are enabled, an error that names no topic is retried too. The next attempt checks the
   * input, output and dead-letter topics by name.
   */
  private boolean isDeniedReplyTopic(KafkaException failure) {
    TopicAuthorizationException denied = Causes.find(failure, TopicAuthorizationException.class);
    List<String> inputOutputAndDeadLetters = config.loop().topics().all();
    return denied != null
        && config.loop().repliesAreEnabled()
        && Collections.disjoint(denied.unauthorizedTopics(), inputOutputAndDeadLetters);
  }

  /**
   * A member can be fenced by its own earlier JoinGroup request, if that request arrives late or
   * the coordinator moves. So the worker joins again after the first fencing. A second fencing
   * means that another live process has the same instance id.
   */
  private void throwIfFencedTwice(KafkaException failure) {
    long now = nanoClock.getAsLong();
    if (now - lastFencedAt < REPEATED_FENCING_NANOS) {
      throw new LoopException(
          "another process took over the instance id "
              + config.loop().instanceId()
              + "; each process needs its own",
          failure);
    }
    lastFencedAt = now;
  }

  public static void throwIfCodecIsMissing(Throwable failure) {
    Error error = Causes.find(failure, Error.class);
    if (error != null
        && !(error instanceof VirtualMachineError)
        && NATIVE_CODEC.matcher(error + Arrays.toString(error.getStackTrace())).find()) {
      throw new LoopException(
          "cannot load a compression codec. snappy and zstd unpack a library into java.io.tmpdir ("
              + System.getProperty("java.io.tmpdir")
              + "); point that at a folder that can be written and is not mounted noexec. The cause: "
              + Causes.rootMessage(error),
          failure);
    }
  }

  /** Returns the cause for the log and the health. */
  String describe(KafkaException failure, Duration batchAge) {
    if (isInstanceIdFenced(failure)) {
      return "the group gave the instance id "
          + config.loop().instanceId()
          + " to another member. A broker fault can cause that, so this member joins once more";
    }
    // Kafka fences a producer both when another one takes its id and when its transaction expires.
    if (Causes.isProducerFenced(failure) && batchAge.compareTo(config.transactionTimeout()) < 0) {
      // messageStyle() spells the setting as a flag or as a builder method, whichever the user has.
      return "another producer took over the transactional id "
          + config.transactionalId(/* producerNumber= */ 0)
          + " or another id of this thread. Ids are <group>-<instance id>-<thread>, so group G with instance eu-1 has the same ids"
          + " as group G-eu with instance 1. If this happens again, choose another "
          + config.loop().connection().messageStyle().setting("--instance-id");
    }
    // A ClusterException is our own KafkaException, whose message is written for the user.
    return failure instanceof ClusterException
        ? String.valueOf(failure.getMessage())
        : Causes.rootMessage(failure);
  }
}
