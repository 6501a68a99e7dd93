package dev.hideseek.cluster.internal.diagnosis;

import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.cluster.internal.MessageStyle;
import dev.hideseek.cluster.internal.Partitions;
import java.util.List;

/**
 * A problem that the diagnosis found in a pipeline.
 *
 * @param code one of {@link #CODES}; users match on these in metrics and JSON, so they never change
 * @param message one line that names the cause and says what to do
 */
public record Finding(String code, String message) {
  public static final String MISSING_TOPIC = "missing-topic";
  public static final String NO_TRANSACTIONS = "no-transactions";
  public static final String UNAVAILABLE_PARTITION = "unavailable-partition";
  public static final String OPEN_TRANSACTION = "open-transaction";
  public static final String NO_PROCESSOR = "no-processor";
  public static final String NO_PROGRESS = "no-progress";
  public static final String RECORDS_LOST = "queries-lost";
  public static final String COMPACTED_TOPIC = "compacted-topic";
  public static final List<String> CODES =
      List.of(
          MISSING_TOPIC,
          NO_TRANSACTIONS,
          UNAVAILABLE_PARTITION,
          OPEN_TRANSACTION,
          NO_PROCESSOR,
          NO_PROGRESS,
          RECORDS_LOST,
          COMPACTED_TOPIC);

  /** Tells whether this problem stops the pipeline. The other findings are about lost records. */
  boolean stopsProgress() {
    return !code.equals(RECORDS_LOST) && !code.equals(COMPACTED_TOPIC);
  }

  Finding append(String text) {
    return new Finding(code, message + text);
  }

  static Finding missingTopic(String topic, MessageStyle style) {
    return new Finding(
        MISSING_TOPIC,
        "The topic "
            + topic
            + " does not exist. Check its name, or create it"
            + style.choose(", for example with `hideseek serve --create-topics`", ""));
  }

  /** At-least-once processing is an alternative only if consumer groups work on the cluster. */
  static Finding noTransactions(
      int brokers, int replicationFactor, boolean groupsWork, MessageStyle style) {
    return new Finding(
        NO_TRANSACTIONS,
        "Kafka cannot run transactions: transaction.state.log.replication.factor is "
            + replicationFactor
            + ", but it has "
            + brokers(brokers)
            + ". Start more brokers, or set transaction.state.log.replication.factor, transaction.state.log.min.isr and offsets.topic.replication.factor to "
            + brokers
            + " and restart Kafka"
            + (groupsWork
                ? ". You can also run without transactions, with "
                    + style.choose(
                        "`hideseek serve --processing-guarantee at-least-once`",
                        "processingGuarantee(AT_LEAST_ONCE)")
                : ""));
  }

  /** Returns the finding for partitions that cannot be used now. */
  public static Finding unavailable(String topic, List<Integer> partitions) {
    return new Finding(
        UNAVAILABLE_PARTITION,
        "There is no leader, or fewer in-sync replicas than min.insync.replicas, for "
            + Partitions.describe(topic, partitions)
            + ". Bring back the brokers that hold the replicas");
  }

  static Finding openTransaction(
      String topic, List<Integer> partitions, OpenTransactions.Owner owner) {
    return new Finding(
        OPEN_TRANSACTION,
        "A transaction"
            + (owner.name().isEmpty() ? "" : " (" + owner.name() + ")")
            + " stays open on "
            + Partitions.describe(topic, partitions)
            + ", so read_committed consumers cannot read the records after it. Have its producer commit or abort it. "
            + owner.advice());
  }

  static Finding noProcessor(String topic, String group, GroupMembers members, MessageStyle style) {
    return new Finding(
        NO_PROCESSOR,
        "Records are waiting in "
            + topic
            + ", and the group "
            + LogText.escape(group)
            + (members.isEmpty() ? " has no member" : " has no member that reads this topic")
            + otherPrograms(members)
            + ". Start "
            + style.choose("`hideseek serve`", "a processor")
            + ". If it is already running, check its "
            + style.setting("--group")
            + " and read its log");
  }

  static Finding noCommits(String topic, List<Integer> partitions) {
    return new Finding(
        NO_PROGRESS,
        "Records are waiting on "
            + Partitions.describe(topic, partitions)
            + ", and the processor commits nothing. Look for the cause in the processor's log. If the log has no other warning, the process is frozen or cannot reach Kafka, so restart it");
  }

  static Finding unassigned(String topic, List<Integer> partitions, GroupMembers members) {
    return new Finding(
        NO_PROGRESS,
        "Records are waiting on "
            + Partitions.describe(topic, partitions)
            + ", and the group has assigned no member to read them"
            + (members.others().isEmpty()
                ? ". Look for a process that keeps restarting or is frozen, because it keeps the group rebalancing"
                : otherPrograms(members)));
  }

  static Finding recordsRemoved(String topic, List<Integer> partitions, long offsets) {
    return new Finding(
        RECORDS_LOST,
        "Up to "
            + offsets
            + " records were removed from "
            + Partitions.describe(topic, partitions)
            + " before they were read. Send them again, and raise the topic's retention.ms or retention.bytes");
  }

  static Finding offsetsPastTheEnd(String topic, List<Integer> partitions) {
    return new Finding(
        RECORDS_LOST,
        "The group's offset is past the end of "
            + Partitions.describe(topic, partitions)
            + ". Either Kafka has lost records, as in an unclean leader election, or the offset was committed for another topic or cluster. Send the records that were not processed again");
  }

  static Finding inputDeleted(String topic, long lastLag) {
    return new Finding(
        RECORDS_LOST,
        "The topic "
            + topic
            + " was deleted, and its lag was "
            + lastLag
            + " shortly before. Send the records that were not processed again");
  }

  /** Returns the finding for an input topic that is compacted. */
  public static Finding compactedInput(String topic) {
    return new Finding(
        COMPACTED_TOPIC,
        "The topic "
            + topic
            + " is compacted, so Kafka may remove a record before it is processed if a later record has the same key. Set the topic's cleanup.policy to delete");
  }

  static Finding compactedOutput(String topic) {
    return new Finding(
        COMPACTED_TOPIC,
        "The topic "
            + topic
            + " is compacted, so Kafka keeps only the last record for each key. Set the topic's cleanup.policy to delete");
  }

  static String brokers(int count) {
    return count + (count == 1 ? " broker" : " brokers");
  }

  private static String otherPrograms(GroupMembers members) {
    return members.others().isEmpty()
        ? ""
        : ". Another program ("
            + members.others().get(0)
            + ") uses the same group id for something else. Give each program a group of its own";
  }
}
