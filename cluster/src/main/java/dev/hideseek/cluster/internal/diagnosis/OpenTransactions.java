package dev.hideseek.cluster.internal.diagnosis;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.LogText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeProducersOptions;
import org.apache.kafka.clients.admin.DescribeProducersResult.PartitionProducerState;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;

/** Finds out which producers hold open transactions, as far as our rights allow. */
final class OpenTransactions {
  /** The producer's name is a detail, so a broker that is down must not delay the finding. */
  private static final int TIMEOUT_MILLIS = 3_000;

  /**
   * The producer of an open transaction.
   *
   * @param name its transactional id or producer id in words, or empty if Kafka does not tell
   * @param advice a sentence with a command that can be run as it stands
   */
  record Owner(String name, String advice) {}

  private final Cluster cluster;
  private final Set<String> deniedRequests = new HashSet<>();

  OpenTransactions(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Groups these partitions by the producer of their oldest open transaction. */
  Map<Owner, List<Integer>> byOwner(String topic, List<Integer> partitions) {
    Map<Integer, Long> producerIds = producerIds(topic, partitions);
    Map<Long, String> transactionalIds = transactionalIds(producerIds.values());
    Map<Owner, List<Integer>> owners = new LinkedHashMap<>();
    for (int partition : partitions) {
      Long producerId = producerIds.get(partition);
      String transactionalId = transactionalIds.get(producerId);
      Owner owner =
          transactionalId != null
              ? withTransactionalId(transactionalId)
              : withoutTransactionalId(
                  producerId == null ? "" : "producer id " + producerId, topic);
      owners.computeIfAbsent(owner, unused -> new ArrayList<>()).add(partition);
    }
    return owners;
  }

  private Map<Integer, Long> producerIds(String topic, List<Integer> partitions) {
    List<TopicPartition> request =
        partitions.stream().map(p -> new TopicPartition(topic, p)).toList();
    DescribeProducersOptions options = new DescribeProducersOptions().timeoutMs(TIMEOUT_MILLIS);
    Map<Integer, Long> ids = new HashMap<>();
    tryRequest("producers of " + topic, admin -> admin.describeProducers(request, options).all())
        .orElse(Map.of())
        .forEach(
            (partition, state) ->
                oldestOpen(state)
                    .ifPresent(open -> ids.put(partition.partition(), open.producerId())));
    return ids;
  }

  private Map<Long, String> transactionalIds(Collection<Long> producerIds) {
    Map<Long, String> ids = new HashMap<>();
    if (!producerIds.isEmpty()) {
      ListTransactionsOptions options =
          new ListTransactionsOptions().filterProducerIds(producerIds).timeoutMs(TIMEOUT_MILLIS);
      tryRequest("transactions", admin -> admin.listTransactions(options).all())
          .orElse(List.of())
          .forEach(listing -> ids.put(listing.producerId(), listing.transactionalId()));
    }
    return ids;
  }

  private static Optional<ProducerState> oldestOpen(PartitionProducerState state) {
    return state.activeProducers().stream()
        .filter(producer -> producer.currentTransactionStartOffset().isPresent())
        .min(Comparator.comparingLong(open -> open.currentTransactionStartOffset().getAsLong()));
  }

  /** A denied request is a line in the broker's log, so it is not sent again. */
  private <T> Optional<T> tryRequest(String name, Function<Admin, KafkaFuture<T>> request) {
    try {
      Optional<T> response =
          deniedRequests.contains(name) ? Optional.empty() : cluster.requestUnlessDenied(request);
      if (response.isEmpty()) {
        deniedRequests.add(name);
      }
      return response;
    } catch (ClusterException failed) {
      return Optional.empty();
    }
  }

  private Owner withTransactionalId(String id) {
    return new Owner(
        "transactional id " + LogText.escape(id),
        "To abort it yourself, run "
            + command("forceTerminateTransaction --transactionalId=" + shellQuote(id)));
  }

  private Owner withoutTransactionalId(String name, String topic) {
    return new Owner(
        name,
        "To find it, run "
            + command("list")
            + " as an administrator. If it is not listed, run "
            + command("find-hanging --topic " + topic));
  }

  private String command(String arguments) {
    return "`kafka-transactions.sh --bootstrap-server "
        + shellQuote(cluster.connection().address())
        + " "
        + arguments
        + "`";
  }

  /** Any producer can choose its own id, so a shell must not interpret the id. */
  private static String shellQuote(String word) {
    return word.matches("[\\w.:,-]+")
        ? word
        : "'" + word.replaceAll("[\\p{C}`]", "?").replace("'", "'\\''") + "'";
  }
}
