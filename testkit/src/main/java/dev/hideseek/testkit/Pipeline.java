package dev.hideseek.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.hideseek.schemas.Result;
import dev.hideseek.schemas.ResultSerde;
import dev.hideseek.schemas.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * The three topics and the consumer group of one test. It reads and writes them with plain Kafka
 * clients, so that its checks do not depend on the code under test.
 */
public final class Pipeline implements AutoCloseable {
  /** Where each log starts after {@link #skipToFirstOffset}. */
  public static final long FIRST_OFFSET = 3;

  private final String address;
  private final String group = "test-" + UUID.randomUUID().toString().substring(0, 8);
  private final Topics topics;
  private final Admin admin;
  private final Set<TopicPartition> skipped = ConcurrentHashMap.newKeySet();
  private final AtomicLong configChanges = new AtomicLong();

  /** The dead-letter topic has one partition, so that the counts always differ. */
  public Pipeline(String address, int partitions) {
    this(address, name -> newTopic(name, partitions), name -> newTopic(name, partitions));
  }

  /** Each function receives the name of a topic and returns its settings. */
  public Pipeline(
      String address, Function<String, NewTopic> queries, Function<String, NewTopic> results) {
    this.address = address;
    admin = Admin.create(properties());
    topics = new Topics(create("queries", queries), create("results", results), create("dead", 1));
  }

  private Pipeline(String address, String queries, int resultPartitions) {
    this.address = address;
    admin = Admin.create(properties());
    topics = new Topics(queries, create("results", resultPartitions), create("dead", 1));
  }

  /** Returns a fresh group and fresh outputs for the queries of this pipeline. */
  public Pipeline withSameQueries() {
    return new Pipeline(address, topics.queries(), partitions(topics.queries()).size());
  }

  public Map<String, Object> properties() {
    return new HashMap<>(Map.of("bootstrap.servers", address, "retry.backoff.ms", 10));
  }

  public Topics topics() {
    return topics;
  }

  public String group() {
    return group;
  }

  public Admin admin() {
    return admin;
  }

  public List<String> topicFlags() {
    return topicFlags(address);
  }

  private List<String> topicFlags(String bootstrapServer) {
    return List.of(
        "--bootstrap-server",
        bootstrapServer,
        "--queries-topic",
        topics.queries(),
        "--results-topic",
        topics.results(),
        "--dead-letter-topic",
        topics.deadLetters());
  }

  public List<String> groupFlags() {
    return groupFlags(address);
  }

  /** Returns the flags for another address of the same cluster, such as its proxy. */
  public List<String> groupFlags(String bootstrapServer) {
    return Stream.concat(topicFlags(bootstrapServer).stream(), Stream.of("--group", group))
        .toList();
  }

  /** Creates another topic, and returns its name. */
  public String create(String suffix, int partitions) {
    return create(suffix, name -> newTopic(name, partitions));
  }

  private String create(String suffix, Function<String, NewTopic> topic) {
    String name = group + "." + suffix;
    Wait.forAnswer(admin.createTopics(List.of(topic.apply(name))).all());
    awaitLeaders(name);
    return name;
  }

  public void delete(String topic) {
    skipped.removeIf(partition -> partition.topic().equals(topic));
    Wait.forAnswer(admin.deleteTopics(List.of(topic)).all());
    Wait.until(
        "the topic to go", () -> !Wait.forAnswer(admin.listTopics().names()).contains(topic));
  }

  /** Returns a producer that has sent one record in a transaction, which it leaves open. */
  public Producer<byte[], byte[]> openTransaction(ProducerRecord<byte[], byte[]> record) {
    Producer<byte[], byte[]> producer =
        producer(
            Map.of("transactional.id", group + ".upstream", "transaction.timeout.ms", 300_000));
    producer.initTransactions();
    producer.beginTransaction();
    Wait.forAnswer(producer.send(record));
    return producer;
  }

  /** Changes a topic's setting, and waits until the broker enforces it. */
  public void configure(String topic, String name, Object value) {
    setConfig(topic, name, value);
    // A broker shows a setting before its logs use it. But it applies changes in order, so the logs
    // use the setting once the broker shows a later change, which has no effect of its own.
    setConfig(topic, "flush.ms", Long.MAX_VALUE - configChanges.incrementAndGet());
  }

  private void setConfig(String topic, String name, Object value) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    Wait.forAnswer(
        admin
            .incrementalAlterConfigs(
                Map.of(
                    resource,
                    List.of(
                        new AlterConfigOp(
                            new ConfigEntry(name, value.toString()), AlterConfigOp.OpType.SET))))
            .all());
    Wait.until(
        name,
        () ->
            value
                .toString()
                .equals(
                    requireNonNull(
                            Wait.forAnswer(admin.describeConfigs(List.of(resource)).all())
                                .get(resource))
                        .get(name)
                        .value()));
  }

  public void addPartitions(String topic, int total) {
    Wait.forAnswer(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(total))).all());
    Wait.until("new partitions", () -> partitions(topic).size() == total);
    awaitLeaders(topic);
  }

  /** Returns each partition's brokers, the preferred leader first. */
  public Map<TopicPartition, List<Integer>> replicas(String topic) {
    return describe(topic).partitions().stream()
        .collect(
            toMap(
                info -> new TopicPartition(topic, info.partition()),
                info -> info.replicas().stream().map(Node::id).toList()));
  }

  /**
   * Makes the empty topics look as if retention had removed their first records, and the group as
   * if Kafka's tools had moved it past those.
   */
  void skipToFirstOffset() {
    List<TopicPartition> all =
        topics.all().stream().flatMap(topic -> partitions(topic).stream()).toList();
    send(
        Map.of("enable.idempotence", false),
        all.stream()
            .map(at -> new ProducerRecord<byte[], byte[]>(at.topic(), at.partition(), null, null))
            .flatMap(record -> Collections.nCopies((int) FIRST_OFFSET, record).stream())
            .toList());
    skipped.addAll(all);
    RecordsToDelete past = RecordsToDelete.beforeOffset(FIRST_OFFSET);
    Wait.forAnswer(admin.deleteRecords(all.stream().collect(toMap(at -> at, at -> past))).all());
    OffsetAndMetadata first = new OffsetAndMetadata(FIRST_OFFSET);
    Wait.forAnswer(
        admin
            .alterConsumerGroupOffsets(
                group, partitions(topics.queries()).stream().collect(toMap(at -> at, at -> first)))
            .all());
  }

  /** Deletes the records before this offset, as retention would. */
  public void deleteBefore(String topic, int partition, long offset) {
    Wait.forAnswer(
        admin
            .deleteRecords(
                Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
            .all());
  }

  public Producer<byte[], byte[]> producer(Map<String, ?> settings) {
    Map<String, Object> config = properties();
    config.put("max.request.size", 16 << 20);
    config.putAll(settings);
    return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
  }

  public ProducerRecord<byte[], byte[]> query(@Nullable String key, String value) {
    return new ProducerRecord<>(
        topics.queries(), key == null ? null : key.getBytes(UTF_8), value.getBytes(UTF_8));
  }

  public void send(String... values) {
    send(Arrays.stream(values).map(value -> query(null, value)).toList());
  }

  public void send(List<ProducerRecord<byte[], byte[]>> records) {
    send(Map.of(), records);
  }

  public void send(Map<String, ?> settings, List<ProducerRecord<byte[], byte[]>> records) {
    try (Producer<byte[], byte[]> producer = producer(settings)) {
      records.stream().map(producer::send).toList().forEach(Wait::forAnswer);
    }
  }

  public List<ConsumerRecord<byte[], byte[]>> read(String topic) {
    List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
    scan(topic, records::add);
    return records;
  }

  /** Calls {@code each} for every committed record. It waits for open transactions to end. */
  public void scan(String topic, java.util.function.Consumer<ConsumerRecord<byte[], byte[]>> each) {
    Map<TopicPartition, Long> ends = ends(topic, IsolationLevel.READ_UNCOMMITTED);
    try (Consumer<byte[], byte[]> consumer = reader(topic)) {
      long deadline = System.nanoTime() + 5 * Wait.LIMIT.toNanos();
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(Duration.ofMillis(50)).forEach(each);
        if (System.nanoTime() > deadline) {
          throw new AssertionError("could not read " + topic + " to its end");
        }
      }
    }
  }

  /** Returns a consumer of committed records that starts at the topic's beginning. */
  public Consumer<byte[], byte[]> reader(String topic) {
    Map<String, Object> config = properties();
    config.putAll(
        Map.of(
            "isolation.level",
            "read_committed",
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            20));
    Consumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    consumer.assign(partitions(topic));
    return consumer;
  }

  public List<Result> results() {
    Deserializer<Result> json = new ResultSerde().deserializer();
    return read(topics.results()).stream()
        .map(record -> json.deserialize(record.topic(), record.value()))
        .toList();
  }

  public List<ConsumerRecord<byte[], byte[]>> deadLetters() {
    return read(topics.deadLetters());
  }

  public static @Nullable String header(ConsumerRecord<?, ?> record, String name) {
    Header header = record.headers().lastHeader(name);
    return header == null ? null : new String(header.value(), UTF_8);
  }

  /** Returns how many offsets the group has passed since the test began. */
  public long committed() {
    return Wait.forAnswer(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .entrySet()
        .stream()
        .mapToLong(at -> sinceTheStart(at.getKey(), at.getValue().offset()))
        .sum();
  }

  /** Returns how many offsets the topic has gained since the test began. */
  public long end(String topic, IsolationLevel level) {
    return ends(topic, level).entrySet().stream()
        .mapToLong(end -> sinceTheStart(end.getKey(), end.getValue()))
        .sum();
  }

  public long lag() {
    return end(topics.queries(), IsolationLevel.READ_UNCOMMITTED) - committed();
  }

  public void awaitDrained() {
    Wait.until("a lag of 0", () -> lag() == 0);
  }

  public TopicDescription describe(String topic) {
    return requireNonNull(
        Wait.forAnswer(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic));
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private long sinceTheStart(TopicPartition partition, long offset) {
    return offset - (skipped.contains(partition) ? FIRST_OFFSET : 0);
  }

  private List<TopicPartition> partitions(String topic) {
    return describe(topic).partitions().stream()
        .map(partition -> new TopicPartition(topic, partition.partition()))
        .toList();
  }

  private Map<TopicPartition, Long> ends(String topic, IsolationLevel level) {
    Map<TopicPartition, OffsetSpec> request =
        partitions(topic).stream()
            .collect(toMap(partition -> partition, partition -> OffsetSpec.latest()));
    return Wait.forAnswer(admin.listOffsets(request, new ListOffsetsOptions(level)).all())
        .entrySet()
        .stream()
        .collect(toMap(Map.Entry::getKey, end -> end.getValue().offset()));
  }

  private void awaitLeaders(String topic) {
    Wait.throughOutage(
        "the leaders of " + topic,
        Wait.LIMIT,
        () -> !ends(topic, IsolationLevel.READ_UNCOMMITTED).isEmpty());
  }

  private static NewTopic newTopic(String name, int partitions) {
    return new NewTopic(name, Optional.of(partitions), Optional.empty());
  }
}
