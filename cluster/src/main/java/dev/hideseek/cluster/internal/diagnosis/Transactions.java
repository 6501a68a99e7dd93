package dev.hideseek.cluster.internal.diagnosis;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.schemas.internal.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;

/** Asks about the cluster's transactions, as far as our rights allow. */
final class Transactions {
  private static final String STATE_TOPIC = "__transaction_state";
  private static final String REPLICATION_FACTOR = "transaction.state.log.replication.factor";
  private static final int DEFAULT_REPLICATION_FACTOR = 3;

  private final Cluster cluster;
  private boolean nothingMoreToLearn;
  private String hint = "";

  Transactions(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * A cluster with too few brokers to create the topic in which it keeps transactions.
   *
   * @param groupsWork false if the same goes for the offsets topic, so that calls about a group
   *     hang
   */
  record Shortfall(Finding finding, boolean groupsWork) {}

  Optional<Shortfall> shortfall() {
    if (nothingMoreToLearn) {
      return Optional.empty();
    }
    Collection<Node> brokers =
        cluster.askIfAllowed(admin -> admin.describeCluster().nodes()).orElse(List.of());
    Optional<Config> config;
    try {
      if (cluster.find(STATE_TOPIC) != null) {
        nothingMoreToLearn = true;
        return Optional.empty();
      }
      config =
          brokers.stream()
              .findFirst()
              .flatMap(
                  broker ->
                      cluster.config(
                          new ConfigResource(ConfigResource.Type.BROKER, broker.idString())));
    } catch (ClusterException e) {
      if (!Causes.include(e, AuthorizationException.class)) {
        throw e;
      }
      config = Optional.empty();
    }
    int count = brokers.size();
    if (config.isEmpty()) {
      nothingMoreToLearn = true;
      if (count > 0 && count < DEFAULT_REPLICATION_FACTOR) {
        hint =
            ". Kafka has only "
                + Finding.brokers(count)
                + ", so it cannot run transactions if "
                + REPLICATION_FACTOR
                + " is at its default of 3";
      }
      return Optional.empty();
    }
    int needed = number(config.get(), REPLICATION_FACTOR);
    boolean groupsWork = number(config.get(), "offsets.topic.replication.factor") <= count;
    return needed > count
        ? Optional.of(new Shortfall(Finding.noTransactions(count, needed), groupsWork))
        : Optional.empty();
  }

  /** Returns a sentence to append if the cluster is small and hides its settings, or else "". */
  String hint() {
    return hint;
  }

  /** Names whose transaction is the oldest open one on the partition, or returns "". */
  String holder(TopicPartition partition) {
    return cluster
        .askIfAllowed(
            admin -> admin.describeProducers(List.of(partition)).partitionResult(partition))
        .stream()
        .flatMap(state -> state.activeProducers().stream())
        .filter(producer -> producer.currentTransactionStartOffset().isPresent())
        .min(
            Comparator.comparingLong(
                producer -> producer.currentTransactionStartOffset().getAsLong()))
        .map(this::name)
        .orElse("");
  }

  private String name(ProducerState producer) {
    ListTransactionsOptions its =
        new ListTransactionsOptions().filterProducerIds(List.of(producer.producerId()));
    return cluster.askIfAllowed(admin -> admin.listTransactions(its).all()).stream()
        .flatMap(Collection::stream)
        .findFirst()
        .map(listing -> "transactional id " + Text.escape(listing.transactionalId()))
        .orElse("producer id " + producer.producerId());
  }

  private static int number(Config config, String name) {
    ConfigEntry entry = config.get(name);
    return entry == null || entry.value() == null ? 0 : Integer.parseInt(entry.value());
  }
}
