package dev.hideseek.consumer.internal.processor;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.InvalidTxnTimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the failures that trying again can cure from those that it cannot, and paces the tries. */
final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
  private static final long QUIET_NANOS = SECONDS.toNanos(10);
  private static final long FIRST_PAUSE_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final Settings settings;
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private long loggedAt = System.nanoTime() - QUIET_NANOS;
  private int unlogged;
  private volatile @Nullable Long failingSince;

  Recovery(Settings settings) {
    this.settings = settings;
  }

  /** Returns after a pause if the work may be tried again, and throws if not. */
  void survive(KafkaException failure) {
    if (isFinal(failure)) {
      throw settings.connection().explain(failure);
    }
    long now = System.nanoTime();
    failingSince = requireNonNullElse(failingSince, now);
    if (now - loggedAt >= QUIET_NANOS) {
      LOG.warn(
          "Starting again from the committed offsets: {}{}",
          failure instanceof ClusterException ? failure.getMessage() : Causes.reason(failure),
          unlogged == 0 ? "" : " (" + unlogged + " more failures since the last warning)");
      loggedAt = now;
      unlogged = 0;
    } else {
      unlogged++;
    }
    LockSupport.parkNanos(MILLISECONDS.toNanos(pauseMillis));
    pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
  }

  void succeeded() {
    pauseMillis = FIRST_PAUSE_MILLIS;
    failingSince = null;
  }

  /**
   * Returns the time since the first failure that neither a commit nor an idle poll has followed.
   */
  Duration timeFailing() {
    Long since = failingSince;
    return since == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
  }

  private boolean isFinal(KafkaException failure) {
    TopicAuthorizationException denied = Causes.find(failure, TopicAuthorizationException.class);
    if (denied != null) {
      // A denied reply topic costs only its replies.
      Set<String> topics = denied.unauthorizedTopics();
      return topics.isEmpty()
          ? settings.replyTopics() == null
          : !Collections.disjoint(topics, settings.topics().all());
    }
    return failure instanceof ConfigException
        || Causes.include(failure, AuthenticationException.class)
        || Causes.include(failure, AuthorizationException.class)
        || Causes.include(failure, UnsupportedVersionException.class)
        || Causes.include(failure, InvalidSessionTimeoutException.class)
        || Causes.include(failure, InconsistentGroupProtocolException.class)
        || Causes.include(failure, InvalidTxnTimeoutException.class);
  }
}
