package dev.hideseek.loop.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.loop.Outcome;
import dev.hideseek.loop.internal.batch.RecordSizes;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;

class DeadLetterRecordsTest {
  private static final Outcome.DeadLetter ERROR =
      Outcome.deadLetter("unknown-variant", "é".repeat(100));

  @Property(seed = "1", tries = 300)
  void aDeadLetterFitsAnyUsableLimitUnderEveryCodec(
      @ForAll @IntRange(max = 3_000) int keyBytes,
      @ForAll @IntRange(max = 300_000) int valueBytes,
      @ForAll @IntRange(max = 3_000) int headerBytes,
      @ForAll @IntRange(max = 300_000) int spare) {
    int limit = DeadLetterRecords.maxBytesOfFullyTruncatedRecord("q") + spare;
    ProducerRecord<byte[], byte[]> deadLetter =
        deadLetter(keyBytes, valueBytes, headerBytes, limit);
    SimpleRecord record =
        new SimpleRecord(1L, deadLetter.key(), deadLetter.value(), deadLetter.headers().toArray());
    assertThat(
            RecordSizes.serializedBytes(deadLetter.key(), deadLetter.value(), deadLetter.headers()))
        .isEqualTo(MemoryRecords.withRecords(Compression.NONE, record).sizeInBytes());
    for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
      assertThat(MemoryRecords.withRecords(Compression.of(codec).build(), record).sizeInBytes())
          .as(codec)
          .isLessThanOrEqualTo(limit);
    }
  }

  @Example
  void theValueIsTruncatedFirstThenTheHeadersThenTheKey() {
    assertThat(
            List.of(4_000, 3_000, 2_000, 1_000).stream()
                .map(
                    limit -> {
                      ProducerRecord<byte[], byte[]> deadLetter =
                          deadLetter(1_000, 1_000, 1_000, limit);
                      return state(deadLetter.value())
                          + " "
                          + (deadLetter.headers().lastHeader("own") != null)
                          + " "
                          + state(deadLetter.key())
                          + " "
                          + truncated(deadLetter);
                    }))
        .containsExactly(
            "whole true whole null",
            "truncated true whole 3003",
            "gone false whole 3003",
            "gone false truncated 3003");
  }

  @Example
  void aHugeMessageDoesNotTakeTheRoomOfTheValue() {
    var input = new ConsumerRecord<byte[], byte[]>("q", 0, 0, null, noise(1_000));

    var record =
        DeadLetterRecords.create(
            input, Outcome.deadLetter("c", "m".repeat(2_000_000)), "dead", 20_000);

    assertThat(record.value()).isEqualTo(input.value());
  }

  private static String truncated(ProducerRecord<?, ?> record) {
    Header header = record.headers().lastHeader("hideseek.error.truncated");
    return header == null ? null : new String(header.value(), UTF_8);
  }

  private static String state(byte[] bytes) {
    return bytes.length == 1_000 ? "whole" : bytes.length == 0 ? "gone" : "truncated";
  }

  private static ProducerRecord<byte[], byte[]> deadLetter(
      int keyBytes, int valueBytes, int headerBytes, int limit) {
    ConsumerRecord<byte[], byte[]> record =
        new ConsumerRecord<>(
            "q", Integer.MAX_VALUE, Long.MAX_VALUE, noise(keyBytes), noise(valueBytes));
    record.headers().add("own", noise(headerBytes));
    return DeadLetterRecords.create(record, ERROR, "dead", limit);
  }

  private static byte[] noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }
}
