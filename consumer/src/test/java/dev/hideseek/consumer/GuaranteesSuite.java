package dev.hideseek.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.Source;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.Wait;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;

/**
 * The guarantees that need no fault, for any broker. Those under faults are tested with processes.
 */
abstract class GuaranteesSuite extends ProcessorFixture {
  @Test
  void exactlyOneOutcomeForCommittedRecordsAndNoneForAbortedOnes() {
    try (Producer<byte[], byte[]> upstream =
        pipeline.producer(Map.of("transactional.id", pipeline.group()))) {
      upstream.initTransactions();
      for (String id : List.of("kept", "aborted", "also kept")) {
        upstream.beginTransaction();
        Wait.forAnswer(
            upstream.send(pipeline.query("key", "{\"id\":\"" + id + "\",\"n\":5,\"k\":17}")));
        Wait.forAnswer(upstream.send(pipeline.query("key", id)));
        if (id.equals("aborted")) {
          upstream.abortTransaction();
        } else {
          upstream.commitTransaction();
        }
      }
    }
    start();
    pipeline.awaitDrained();
    assertThat(pipeline.results()).extracting(Result::id).containsExactly("kept", "also kept");
    assertThat(pipeline.deadLetters())
        .extracting(letter -> new String(letter.value(), UTF_8))
        .containsExactly("kept", "also kept");
  }

  @Test
  void rightTimeAndPathInEachFormat() {
    pipeline.send(
        Stream.of("full", "waypoints", "none")
            .map(
                format ->
                    new ProducerRecord<>(
                        topics.queries(),
                        1,
                        1_000L,
                        new byte[1],
                        ("{\"n\":7,\"k\":17,\"variant\":13549,\"pathFormat\":\"" + format + "\"}")
                            .getBytes(UTF_8)))
            .toList());
    pipeline.send(
        List.of(
            new ProducerRecord<>(
                topics.queries(),
                1,
                1_000L,
                new byte[1],
                "{\"n\":9,\"k\":6,\"pathFormat\":\"waypoints\"}".getBytes(UTF_8))));
    start();
    pipeline.awaitDrained();
    List<Integer> path = List.of(7, 8, 16, 17);
    IntFunction<Source> at =
        place -> new Source(topics.queries(), 1, Pipeline.FIRST_OFFSET + place, 1_000);
    assertThat(pipeline.results())
        .containsExactly(
            new Result(null, 7, 17, "free-teleport", 2, path, null, at.apply(0)),
            new Result(null, 7, 17, "free-teleport", 2, null, path, at.apply(1)),
            new Result(null, 7, 17, "free-teleport", 2, null, null, at.apply(2)),
            new Result(null, 9, 6, "standard", 3, null, List.of(9, 6), at.apply(3)));
    assertThat(pipeline.read(topics.results()))
        .as("retention must not take a result for as old as its query")
        .allMatch(result -> result.timestamp() > 1_000_000);
  }

  @Test
  void orderedByKeyWhileProcessorsJoinAndLeave() {
    Processor first = start();
    sendNumbered(0, 10_000);
    Processor joining = start(builder(Map.of()).threads(2));
    AtomicInteger sent = new AtomicInteger(10_000);
    Wait.until(
        "the joining processor to take its share",
        () -> {
          sendNumbered(sent.getAndAdd(2_000), 2_000);
          return joining.counts().results() > 0;
        });
    first.close();
    sendNumbered(sent.get(), 10_000);
    assertEachAnsweredOnce(sent.get() + 10_000);
    assertOrderedByKey();
  }

  @Test
  void unstoppableByAnyRecord() {
    byte[] noise = new byte[1_048_450];
    new Random(1).nextBytes(noise);
    byte[] good = GOOD.getBytes(UTF_8);
    pipeline.send(
        Stream.of(
                good,
                null,
                noise,
                "[".repeat(100_000).getBytes(UTF_8),
                new byte[] {0, 0, 0, '{'},
                "{\"id\":\"\\ud800\",\"n\":0,\"k\":0}".getBytes(UTF_8),
                good)
            .map(value -> new ProducerRecord<byte[], byte[]>(topics.queries(), 0, null, value))
            .toList());
    pipeline.send(List.of(new ProducerRecord<>(topics.queries(), 0, new byte[70_000], good)));
    start();
    pipeline.awaitDrained();
    assertThat(pipeline.results())
        .extracting(Result::id)
        .containsExactlyInAnyOrder(null, "\ud800", null);
    assertThat(deadLetterCodes())
        .containsExactly("empty", "too-large", "too-large", "malformed", "too-large");
    assertThat(Pipeline.header(pipeline.deadLetters().get(1), "hideseek.error.truncated"))
        .isEqualTo("1048450");
  }

  @Test
  void drainedToALagOfZeroPastATrailingMarker() {
    start();
    try (Producer<byte[], byte[]> upstream =
        pipeline.producer(Map.of("transactional.id", pipeline.group()))) {
      upstream.initTransactions();
      upstream.beginTransaction();
      Wait.forAnswer(upstream.send(pipeline.query(null, GOOD)));
      upstream.abortTransaction();
    }
    Wait.until("the record and its marker to be passed", () -> pipeline.committed() == 2);
    assertThat(pipeline.lag()).isZero();
    assertThat(pipeline.results()).isEmpty();
  }

  @Test
  void keysAndHeadersAreCarriedOverExceptThoseAboutTheQuery() {
    List<Header> carried =
        List.of(
            new RecordHeader("traceparent", new byte[] {-1, 0}),
            new RecordHeader("blank", null),
            new RecordHeader("blank", new byte[0]));
    List<Header> all = new ArrayList<>(carried);
    Stream.of(
            "content-type",
            "ce_type",
            "__TypeId__",
            "__value_schema_id",
            "kafka_replyTopic",
            "kafka_replyPartition",
            "hideseek.error.code",
            "hideseek.error.truncated")
        .forEach(name -> all.add(EventHeaders.of(name, "old")));
    pipeline.send(
        Stream.of(GOOD, "bad")
            .map(
                value ->
                    new ProducerRecord<>(
                        topics.queries(), 1, new byte[] {7}, value.getBytes(UTF_8), all))
            .toList());
    start();
    pipeline.awaitDrained();
    ConsumerRecord<byte[], byte[]> result = pipeline.read(topics.results()).get(0);
    assertThat(result.key()).containsExactly(7);
    assertThat(result.headers()).containsExactlyElementsOf(carried);
    ConsumerRecord<byte[], byte[]> letter = pipeline.deadLetters().get(0);
    assertThat(letter.key()).containsExactly(7);
    assertThat(letter.headers())
        .hasSize(9 + 5)
        .containsAll(all.subList(0, 9))
        .contains(
            EventHeaders.of("hideseek.error.code", "malformed"),
            EventHeaders.of("hideseek.error.topic", topics.queries()),
            EventHeaders.of("hideseek.error.partition", 1),
            EventHeaders.of("hideseek.error.offset", Pipeline.FIRST_OFFSET + 1));
  }

  @Test
  void inputMayBeCompressedWithEachCodec() {
    List<String> codecs = List.of("gzip", "snappy", "lz4", "zstd");
    codecs.forEach(
        codec ->
            pipeline.send(
                Map.of("compression.type", codec),
                List.of(pipeline.query("key", "{\"id\":\"" + codec + "\",\"n\":5,\"k\":17}"))));
    start();
    pipeline.awaitDrained();
    assertThat(pipeline.results()).extracting(Result::id).isEqualTo(codecs);
  }
}
