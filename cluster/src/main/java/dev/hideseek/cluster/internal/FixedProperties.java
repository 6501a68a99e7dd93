package dev.hideseek.cluster.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;

/** The Kafka properties that the guarantees rest on, which users cannot change. */
final class FixedProperties {
  private static final List<Rule> RULES =
      List.of(
          new Rule("isolation.level", "read_committed", "aborted records would be read"),
          new Rule("enable.auto.commit", "false", "offsets are committed with their results"),
          new Rule("auto.offset.reset", "earliest", "queries would be skipped"),
          new Rule("allow.auto.create.topics", "false", "a misspelt topic would go unnoticed"),
          new Rule("acks", "all|-1", "records could be lost"),
          new Rule("enable.idempotence", "true", "a retry could write a record twice"),
          new Rule("retries", "[1-9]\\d*", "idempotent writes need retries"),
          new Rule(
              "partitioner.ignore.keys", "false", "records with one key would lose their order"),
          new Rule("partitioner.class", "", "records with one key could lose their order"),
          new Rule(
              "group.protocol", "classic", "a restart could not take over from a killed process"),
          new Rule(
              "transaction.two.phase.commit.enable",
              "false",
              "a crash would leave a transaction open"),
          new Rule("transactional.id", "", "each thread derives its own from the instance id"),
          new Rule("group.instance.id", "", "each thread derives its own from the instance id"));

  private FixedProperties() {}

  /** Returns the properties without those that restate a fixed value; refuses any other value. */
  static Map<String, Object> withoutFixed(Map<String, Object> given) {
    Map<String, Object> kept = new HashMap<>(given);
    for (Rule rule : RULES) {
      Object value = kept.remove(rule.name);
      if (value != null
          && !value.toString().strip().toLowerCase(Locale.ROOT).matches(rule.allowedValues)) {
        throw new ConfigException(
            "the property " + rule.name + " is refused, because " + rule.reason + "; remove it");
      }
    }
    return kept;
  }

  private record Rule(String name, String allowedValues, String reason) {}
}
