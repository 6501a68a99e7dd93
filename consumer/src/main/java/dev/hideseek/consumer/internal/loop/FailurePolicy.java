package dev.hideseek.consumer.internal.loop;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Wording;
import dev.hideseek.consumer.ProcessorException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Decides whether a worker tries again after a failure, how soon, and in what words it says so. */
final class FailurePolicy {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
  private static final Pattern NATIVE_CODEC = Pattern.compile("xerial\\.snappy|luben\\.zstd");
  private static final List<Class<? extends Throwable>> INCURABLE =
      List.of(
          AuthenticationException.class,
          AuthorizationException.class,
          UnsupportedVersionException.class,
          InvalidSessionTimeoutException.class,
          InconsistentGroupProtocolException.class,
          InvalidTxnTimeoutException.class);

  private final ClientSettings clients;

  FailurePolicy(ClientSettings clients) {
    this.clients = clients;
  }

  /** Pauses for as long as the attempts have been failing, so that the pauses double. */
  static Duration pauseAfter(Duration failing) {
    return Collections.min(List.of(failing.plus(SHORTEST_PAUSE), LONGEST_PAUSE));
  }

  /** Throws what trying again cannot cure, with a message for people. */
  void throwIfIncurable(KafkaException failure) {
    Settings settings = clients.settings();
    // The consumer wraps whatever is thrown inside a rebalance.
    ProcessorException ours = Causes.find(failure, ProcessorException.class);
    if (ours != null) {
      throw ours;
    }
    if (Causes.include(failure, FencedInstanceIdException.class)) {
      throw new ProcessorException(
          "another process took over the instance id "
              + settings.instanceId()
              + "; each needs its own",
          failure);
    }
    throwIfCodecIsMissing(failure);
    TopicAuthorizationException denied = Causes.find(failure, TopicAuthorizationException.class);
    if (denied != null
        && settings.replyTopics() != null
        && Collections.disjoint(denied.unauthorizedTopics(), settings.topics().all())) {
      // A denied reply topic costs only its replies.
      return;
    }
    if (failure instanceof ConfigException
        || INCURABLE.stream().anyMatch(type -> Causes.include(failure, type))) {
      throw settings.connection().explain(failure);
    }
  }

  static void throwIfCodecIsMissing(Throwable failure) {
    Error error = Causes.find(failure, Error.class);
    if (error != null
        && !(error instanceof VirtualMachineError)
        && NATIVE_CODEC.matcher(error + Arrays.toString(error.getStackTrace())).find()) {
      throw new ProcessorException(
          "cannot load a compression codec. snappy and zstd unpack a library into java.io.tmpdir ("
              + System.getProperty("java.io.tmpdir")
              + "); point that at a folder that can be written and is not mounted noexec. The cause: "
              + Causes.reason(error),
          failure);
    }
  }

  /**
   * Kafka reports a transaction that timed out as it does a stolen id, so {@code age} tells them
   * apart.
   */
  String describe(KafkaException failure, Duration age) {
    if (Causes.isFencing(failure) && age.compareTo(clients.transactionTimeout()) < 0) {
      return "another producer took over the transactional id "
          + clients.transactionalId(0)
          + ". Ids are <group>-<instance id>-<thread>, so the group G with eu-1 collides with G-eu"
          + " with 1; if this goes on, choose another "
          + Wording.setting("--instance-id");
    }
    return failure instanceof ClusterException
        ? String.valueOf(failure.getMessage())
        : Causes.reason(failure);
  }
}
