package dev.hideseek.loop.internal.reply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.loop.internal.Fixtures;
import dev.hideseek.loop.internal.config.HeaderNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyRouterTest {
  private final List<Map<String, Integer>> lookups = new ArrayList<>();
  private TopicMetadata topic = topic(false, true, null);

  @ParameterizedTest
  @CsvSource({
    // the key, the requested partition, the partition that is down; then the address
    ", , , 0",
    ", 2, , 2",
    ", 3, , must be from 0 to 2",
    ", x, , must be from 0 to 2",
    ", , 0, 1",
    ", 1, 0, 1",
    ", 0, 0, PartitionIsDown",
    "a, , 0, 1",
    "a, , 1, PartitionIsDown"
  })
  void aReplyGoesOnlyToAPartitionThatExistsAndIsUp(
      String key, String partition, Integer down, String address) {
    topic = topic(false, true, down);

    assertThat(
            addressOf(record(key, "replies", partition == null ? null : partition.getBytes(UTF_8))))
        .contains(address);
  }

  @Test
  void aPartitionMayBeFourBytes() {
    assertThat(addressOf(record(null, "replies", new byte[] {0, 0, 0, 2}))).isEqualTo("2");
  }

  @Test
  void theTopicMustAcceptTheReply() {
    assertThat(addressOf(record("a", "secret", null))).contains("does not match");
    assertThat(addressOf(record("a", "__consumer_offsets", null)))
        .contains("cannot be a reply topic");
    topic = topic(true, true, null);
    assertThat(addressOf(record(null, "replies", null))).contains("needs a key");
    assertThat(addressOf(record("a", "replies", null))).isEqualTo("1");
    topic = topic(false, false, null);
    assertThat(addressOf(record("a", "replies", null))).contains("allow Write");
  }

  @Test
  void onlyAllowedTopicsAreLookedUpEachWithItsHighestPartition() {
    List<ConsumerRecord<byte[], byte[]>> records =
        List.of(
            record(null, "replies", new byte[] {'7'}),
            record(null, "replies", null),
            record(null, "secret", null),
            record(null, Fixtures.TOPICS.output(), null));

    router("(?!secret).*").fetchMetadataOfReplyTopics(() -> records);
    router(null).fetchMetadataOfReplyTopics(() -> records);

    assertThat(lookups).containsExactly(Map.of("replies", 7));
    assertThat(router(null).addressOf(records.get(0))).isEqualTo(ReplyAddress.NONE);
  }

  private String addressOf(ConsumerRecord<byte[], byte[]> record) {
    ReplyRouter router = router("(?!secret).*");
    router.fetchMetadataOfReplyTopics(() -> List.of(record));
    ReplyAddress address = router.addressOf(record);
    return address instanceof ReplyAddress.Partition to
        ? String.valueOf(to.partition())
        : address.toString();
  }

  private ReplyRouter router(String allowed) {
    return new ReplyRouter(
        Fixtures.config(Map.of(), allowed),
        names -> {
          lookups.add(names);
          return names.containsKey("replies") ? Map.of("replies", topic) : Map.of();
        },
        Set::of,
        () -> 0);
  }

  private static TopicMetadata topic(boolean compacted, boolean writable, Integer down) {
    List<TopicMetadata.Replicas> partitions =
        IntStream.range(0, 3)
            .mapToObj(p -> new TopicMetadata.Replicas(Objects.equals(p, down) ? -1 : 0, 1, 1))
            .toList();
    return new TopicMetadata(
        "replies", Uuid.ZERO_UUID, "", 1_000, compacted, false, writable, 1, partitions);
  }

  private static ConsumerRecord<byte[], byte[]> record(String key, String topic, byte[] partition) {
    var record =
        new ConsumerRecord<byte[], byte[]>(
            "in", 0, 0, key == null ? null : key.getBytes(UTF_8), null);
    record.headers().add(HeaderNames.REPLY_TOPIC, topic.getBytes(UTF_8));
    if (partition != null) {
      record.headers().add(HeaderNames.REPLY_PARTITION, partition);
    }
    return record;
  }
}
