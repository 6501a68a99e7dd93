package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.consumer.ProcessorException;
import dev.hideseek.consumer.internal.delivery.Dispatcher;
import dev.hideseek.consumer.internal.delivery.RareWarning;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one answer to every failure: give up the open transaction, start new producers, go back to
 * the committed offsets, and try again. Only what trying again cannot cure ends the thread.
 */
final class Recovery {
  /** Failures that no commit has followed: since when, and the last one's cause. */
  record Trouble(long sinceNanos, String cause) {}

  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
  private static final long FIRST_PAUSE_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 500;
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
  private final Inbox inbox;
  private final Dispatcher dispatcher;
  private final Outbox outbox;
  private final Totals totals;
  private final RareWarning warning = new RareWarning(LOG);
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private volatile @Nullable Trouble trouble;

  Recovery(
      ClientSettings clients, Inbox inbox, Dispatcher dispatcher, Outbox outbox, Totals totals) {
    this.clients = clients;
    this.inbox = inbox;
    this.dispatcher = dispatcher;
    this.outbox = outbox;
    this.totals = totals;
  }

  void repeatWhile(BooleanSupplier running, Runnable work) {
    while (running.getAsBoolean()) {
      try {
        // The order matters: the committed offsets are final only once the producers have settled
        // what their predecessors left open.
        outbox.connect();
        inbox.rewindAll().forEach(outbox::advance);
        work.run();
      } catch (KafkaException failure) {
        // A commit that fails while stopping is done again by the next start.
        if (running.getAsBoolean()) {
          survive(failure);
        }
      } catch (Error error) {
        throwIfCodecIsMissing(error);
        throw error;
      } finally {
        outbox.close();
      }
      if (trouble != null) {
        LockSupport.parkNanos(MILLISECONDS.toNanos(pauseMillis));
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
      }
    }
  }

  /** Notes a commit, or that there is nothing to do. */
  void succeeded() {
    pauseMillis = FIRST_PAUSE_MILLIS;
    trouble = null;
  }

  @Nullable Trouble trouble() {
    return trouble;
  }

  private void survive(KafkaException failure) {
    totals.countFailure(outbox.isOpen());
    throwIfIncurable(failure);
    dispatcher.failed();
    String cause = describe(failure);
    Trouble before = trouble;
    trouble = new Trouble(before == null ? System.nanoTime() : before.sinceNanos, cause);
    warning.warn("Starting again from the committed offsets: " + cause);
  }

  private void throwIfIncurable(KafkaException failure) {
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

  private static void throwIfCodecIsMissing(Throwable failure) {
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

  private String describe(KafkaException failure) {
    if (Causes.isFencing(failure) && !outbox.hasTimedOut()) {
      return "another producer took over the transactional id "
          + clients.transactionalId(0)
          + ". Ids are <group>-<instance id>-<thread>, so the group G with eu-1 collides with G-eu"
          + " with 1; if this goes on, choose another --instance-id";
    }
    return failure instanceof ClusterException
        ? String.valueOf(failure.getMessage())
        : Causes.reason(failure);
  }
}
