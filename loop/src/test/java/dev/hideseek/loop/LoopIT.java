package dev.hideseek.loop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.KafkaProxy;
import dev.hideseek.testkit.NetworkFault;
import dev.hideseek.testkit.NewTopics;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.PipelineFixture;
import dev.hideseek.testkit.Wait;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;

/** Runs the loop on a real broker through its public API, with handlers that know no puzzle. */
class LoopIT extends PipelineFixture {
  private static final Handler COPY = record -> Outcome.publish(record.value());

  @Override
  protected int partitions() {
    return 1;
  }

  @Test
  void theExampleRunsWithoutThePuzzleAndWaitsQuietlyForUnstableOffsets() throws Exception {
    pipeline.send("straße");
    pipeline.send(List.of(new ProducerRecord<>(topics.queries(), new byte[] {-1})));
    Producer<byte[], byte[]> crashed = own(producerWithUnstableOffsets());
    KafkaProxy proxy = proxy();
    NetworkFault offsetFetches = proxy.delay(KafkaProxy.api(ApiKeys.OFFSET_FETCH), Duration.ZERO);

    ChildProcess example = own(runExample(proxy.address()));
    Wait.until(
        "several requests for stable offsets",
        () -> offsetFetches.hits() > 5 || !example.isAlive());
    assertThat(pipeline.read(topics.results())).isEmpty();
    crashed.abortTransaction();
    Wait.until("the lag to reach 0", () -> pipeline.lag() == 0 || !example.isAlive());

    assertThat(example.err())
        .contains("Reading " + topics.queries())
        .doesNotContain("WARN org.apache.kafka");
    pipeline.awaitDrained();
    assertThat(values(topics.results())).containsExactly("STRASSE");
    assertThat(errorCodes()).containsExactly("not-utf-8");
  }

  @Test
  void aHandlerThatThrowsStopsTheLoopAtItsRecordAndARestartGoesOnThere() {
    pipeline.send("a", "b", "c");
    Exception thrown = new TimeoutException("from the handler's own Kafka client");

    Loop failing =
        start(
            Map.of(),
            record -> {
              if (record.value()[0] == 'b') {
                throw thrown;
              }
              return COPY.handle(record);
            });

    assertThatThrownBy(() -> failing.await(Wait.LIMIT))
        .isInstanceOf(LoopException.class)
        .hasMessageContaining(
            "topic " + topics.queries() + ", partition 0, offset " + (Pipeline.FIRST_OFFSET + 1))
        .hasStackTraceContaining("dev.hideseek.loop.Loop.await")
        .hasCause(thrown);
    assertThat(failing.counts().published()).isOne();
    start(Map.of(), COPY);
    pipeline.awaitDrained();
    assertThat(values(topics.results())).containsExactly("a", "b", "c");
  }

  @Test
  void headersPassOnAndAValueThatIsTooLargeBecomesADeadLetter() {
    ProducerRecord<byte[], byte[]> traced = pipeline.query("key", "small");
    traced.headers().add("traceparent", "t".getBytes(UTF_8)).add("kafka_replyTopic", new byte[0]);
    pipeline.send(List.of(pipeline.query(null, "huge"), traced));

    start(
        Map.of(),
        record -> Outcome.publish(record.key() == null ? new byte[2 << 20] : record.value()));
    pipeline.awaitDrained();

    ConsumerRecord<byte[], byte[]> output = pipeline.read(topics.results()).get(0);
    assertThat(output.key()).isEqualTo(traced.key());
    assertThat(output.headers()).extracting(Header::key).containsExactly("traceparent");
    assertThat(errorCodes()).containsExactly("undeliverable");
    assertThat(values(topics.deadLetters())).containsExactly("huge");
  }

  @Test
  void aHandlerCanReplaceTheHeadersWithKafkasOwnType() {
    pipeline.send("a");
    Headers headers = new RecordHeaders().add("rate", "1.1".getBytes(UTF_8));

    start(Map.of(), record -> Outcome.publish(record.value()).withHeaders(headers));
    pipeline.awaitDrained();

    assertThat(pipeline.read(topics.results()).get(0).headers()).containsExactlyElementsOf(headers);
  }

  @Test
  void aHandlerThatOutlastsTheTransactionTimeoutIsNamedInTheHealth() {
    pipeline.send("a");
    CountDownLatch release = new CountDownLatch(1);

    Loop loop =
        start(
            Map.of("transaction.timeout.ms", 2_000),
            record -> {
              release.await();
              return COPY.handle(record);
            });
    Wait.until("the finding", () -> loop.health().findings().containsKey("slow-handler"));

    assertThat(loop.health().whyFailing())
        .contains("handler", "offset " + Pipeline.FIRST_OFFSET, "transaction.timeout.ms");
    release.countDown();
    pipeline.awaitDrained();
  }

  @Test
  void aTransactionTimeoutAboveTheBrokersLimitStopsTheLoop() {
    Loop loop = start(Map.of("transaction.timeout.ms", 1_000_000), COPY);

    assertThatThrownBy(() -> loop.await(Wait.LIMIT))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("transaction.max.timeout.ms");
  }

  @Test
  @NewTopics
  void aGroupWithNoOffsetsNeedsAStartOnlyIfThereAreOutputAndOldRecords() {
    pipeline.configure(topics.queries(), "retention.ms", -1);
    long monthAgo = Instant.now().minus(Duration.ofDays(30)).toEpochMilli();
    pipeline.send(
        List.of(new ProducerRecord<>(topics.queries(), 0, monthAgo, null, "old".getBytes(UTF_8))));
    try (Loop firstRun = start(Map.of(), COPY)) {
      pipeline.awaitDrained();
    }
    // To the loop, a new group on the same topics looks like one whose offsets have expired.
    Loop.Builder expired = builder(Map.of(), COPY).group(pipeline.group() + "-expired");

    assertThatThrownBy(expired::start)
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("7 days", "startFrom()");

    own(expired.startFrom(Instant.MIN).start());
    Wait.until("the record to be processed again", () -> values(topics.results()).size() == 2);
  }

  private Loop start(Map<String, ?> extra, Handler handler) {
    return own(builder(extra, handler).start());
  }

  private Loop.Builder builder(Map<String, ?> extra, Handler handler) {
    Map<String, Object> properties = processorProperties();
    properties.putAll(extra);
    return Loop.builder(properties)
        .group(pipeline.group())
        .input(topics.queries())
        .output(topics.results())
        .deadLetters(topics.deadLetters())
        .handler(() -> handler);
  }

  @SuppressWarnings("removal") // Nothing else makes group metadata without joining the group.
  private Producer<byte[], byte[]> producerWithUnstableOffsets() {
    Producer<byte[], byte[]> producer =
        pipeline.producer(Map.of("transactional.id", pipeline.group() + "-crashed"));
    producer.initTransactions();
    producer.beginTransaction();
    producer.sendOffsetsToTransaction(
        Map.of(new TopicPartition(topics.queries(), 0), new OffsetAndMetadata(99)),
        new ConsumerGroupMetadata(pipeline.group()));
    return producer;
  }

  private ChildProcess runExample(String address) throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .filter(
                entry ->
                    entry.matches(
                        ".*(hideseek-(loop|cluster)-|(loop|cluster)/target/classes|kafka-clients|slf4j-(api|simple)|lz4|jspecify).*"))
            .collect(joining(File.pathSeparator));
    return new ChildProcess(
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPath,
            "../examples/Uppercase.java",
            address,
            pipeline.group(),
            topics.queries(),
            topics.results(),
            topics.deadLetters()));
  }

  private List<String> values(String topic) {
    return pipeline.read(topic).stream().map(record -> new String(record.value(), UTF_8)).toList();
  }

  private List<String> errorCodes() {
    return pipeline.deadLetters().stream()
        .map(record -> Pipeline.header(record, "hideseek.error.code"))
        .toList();
  }
}
