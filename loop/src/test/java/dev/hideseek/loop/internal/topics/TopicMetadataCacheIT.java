package dev.hideseek.loop.internal.topics;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.PipelineTopics;
import dev.hideseek.testkit.KafkaProxy;
import dev.hideseek.testkit.NetworkFault;
import dev.hideseek.testkit.PipelineFixture;
import dev.hideseek.testkit.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The clock is the test's own. */
class TopicMetadataCacheIT extends PipelineFixture {
  private long now;
  private TopicMetadataCache cache;
  private NetworkFault questions;

  @BeforeEach
  void createCache() throws IOException {
    KafkaProxy proxy = proxy();
    questions = proxy.delay(KafkaProxy.api(ApiKeys.DESCRIBE_TOPIC_PARTITIONS), Duration.ZERO);
    cache =
        new TopicMetadataCache(
            own(
                new Cluster(
                    new Connection(Map.of("bootstrap.servers", proxy.address()), Wait.LIMIT))),
            PipelineTopics.of(topics.all()),
            () -> now);
  }

  @Test
  void aWorkerAsksOnceForAllNewNamesAndNeverForKnownOnes() {
    String real = pipeline.create("reply", 1);
    Map<String, Integer> named = new HashMap<>(Map.of(real, 5));
    IntStream.range(0, 100).forEach(i -> named.put(pipeline.group() + ".made-up-" + i, 0));
    for (int poll = 0; poll < 10; poll++) {
      assertThat(cache.metadataOfReplyTopics(named)).containsOnlyKeys(real);
    }
    now += SECONDS.toNanos(10);
    assertThat(cache.metadataOfReplyTopics(Map.of(real, 0))).containsOnlyKeys(real);
    assertThat(questions.hits()).isOne();

    pipeline.addPartitions(real, 7);
    assertThat(cache.metadataOfReplyTopics(Map.of(real, 6)).get(real).partitions()).isEqualTo(7);
  }

  @Test
  void theBackgroundKeepsWhatIsInUseFreshAndForgetsTheRest() {
    Map<String, Integer> late = Map.of(pipeline.group() + ".late", 0);
    assertThat(cache.metadataOfReplyTopics(late)).isEmpty();
    pipeline.create("late", 1);
    cache.refreshStale();
    assertThat(cache.metadataOfReplyTopics(late)).hasSize(1);

    Map<String, Integer> later = Map.of(pipeline.group() + ".later", 0);
    assertThat(cache.metadataOfReplyTopics(later)).isEmpty();
    pipeline.create("later", 1);
    now += SECONDS.toNanos(1);
    assertThat(cache.metadataOfReplyTopics(later))
        .as("no reply is skipped on old metadata")
        .hasSize(1);

    cache.refreshPipelineTopics();
    pipeline.configure(topics.results(), "max.message.bytes", 1_000);
    int asked = questions.hits();
    now += SECONDS.toNanos(15);
    cache.refreshStale();
    assertThat(cache.output().maxBytes()).isEqualTo(1_000);
    assertThat(questions.hits()).as("only the pipeline's topics").isEqualTo(asked + 1);
  }
}
