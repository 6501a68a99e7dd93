package dev.hideseek.cluster.internal.diagnosis;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;

/**
 * Checks whether the cluster has enough brokers to create {@code __transaction_state}. With Kafka's
 * default settings it needs three, and on a smaller cluster every transaction just times out.
 */
final class TransactionSupport {
  private static final String STATE_TOPIC = "__transaction_state";
  private static final String REPLICATION_FACTOR = "transaction.state.log.replication.factor";
  private static final int DEFAULT_REPLICATION_FACTOR = 3;

  /** What is known so far. Only {@code UNKNOWN} is checked again. */
  private enum State {
    UNKNOWN,
    STATE_TOPIC_EXISTS,
    /** An ACL hides the topic or the settings. Each denied request is a line in a broker's log. */
    HIDDEN
  }

  /**
   * The cluster cannot run transactions.
   *
   * @param groupsWork false if it has too few brokers for {@code __consumer_offsets} as well
   */
  record TooFewBrokers(Finding finding, boolean groupsWork) {}

  private final Cluster cluster;
  private State state = State.UNKNOWN;

  TransactionSupport(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns nothing if the cluster has enough brokers, or if our rights do not let us tell. */
  Optional<TooFewBrokers> check() {
    if (state == State.UNKNOWN) {
      state = lookUpStateTopic();
    }
    if (state != State.UNKNOWN) {
      return Optional.empty();
    }
    Collection<Node> brokers = liveBrokers();
    Optional<Config> config =
        brokers.stream()
            .findFirst()
            .map(broker -> new ConfigResource(ConfigResource.Type.BROKER, broker.idString()))
            .flatMap(cluster::config);
    if (config.isEmpty()) {
      state = State.HIDDEN;
      return Optional.empty();
    }
    int needed = number(config.get(), REPLICATION_FACTOR);
    if (needed <= brokers.size()) {
      return Optional.empty();
    }
    boolean groupsWork = number(config.get(), "offsets.topic.replication.factor") <= brokers.size();
    Finding finding =
        Finding.noTransactions(
            brokers.size(), needed, groupsWork, cluster.connection().messageStyle());
    return Optional.of(new TooFewBrokers(finding, groupsWork));
  }

  /**
   * Returns a sentence to append to a message if the cluster hides its settings and has few brokers
   * right now. Otherwise it returns the empty string.
   */
  String hint() {
    int brokers = state == State.HIDDEN ? liveBrokers().size() : 0;
    return brokers == 0 || brokers >= DEFAULT_REPLICATION_FACTOR
        ? ""
        : ". Kafka has only "
            + Finding.brokers(brokers)
            + " online. If transactions have never worked on this cluster, check "
            + REPLICATION_FACTOR
            + ", whose default needs 3 brokers";
  }

  private State lookUpStateTopic() {
    try {
      return cluster.find(STATE_TOPIC) == null ? State.UNKNOWN : State.STATE_TOPIC_EXISTS;
    } catch (ClusterException e) {
      if (Causes.include(e, AuthorizationException.class)) {
        return State.HIDDEN;
      }
      throw e;
    }
  }

  private Collection<Node> liveBrokers() {
    return cluster.requestUnlessDenied(admin -> admin.describeCluster().nodes()).orElse(List.of());
  }

  private static int number(Config config, String name) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null ? 0 : Integer.parseInt(entry.value());
  }
}
