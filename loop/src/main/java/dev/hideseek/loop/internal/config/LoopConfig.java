package dev.hideseek.loop.internal.config;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.LogText;
import dev.hideseek.cluster.internal.PipelineTopics;
import dev.hideseek.loop.DeliveryGuarantee;
import dev.hideseek.loop.Loop;
import java.time.Instant;
import java.util.Collections;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a loop, as given to {@link Loop.Builder}.
 *
 * @param threads 0 for one thread per core, but no more than the partitions or the heap allow
 * @param replyTopics the topics to which replies may go, or null if replies are turned off
 * @param heapBudget the bytes that all threads together may use for buffers
 * @param startFrom where a group with no offsets starts, or null if the user has not said
 */
public record LoopConfig(
    Connection connection,
    PipelineTopics topics,
    String group,
    int threads,
    @Nullable String instanceId,
    @Nullable Pattern replyTopics,
    @Nullable Instant startFrom,
    DeliveryGuarantee guarantee,
    long heapBudget) {
  /** The least heap with which a thread can buffer, compress and poll at full speed. */
  public static final long HEAP_PER_THREAD = 64 << 20;

  /** The smallest buffers fit into this. */
  private static final long MIN_HEAP_BUDGET = 16 << 20;

  private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

  public LoopConfig {
    for (String name : topics.all()) {
      if (!isTopicName(name)) {
        throw new ConfigException(
            LogText.quote(name)
                + " is not a topic name; use 1 to 249 of a-z, A-Z, 0-9, '.', '_' and '-'");
      }
      if (Collections.frequency(topics.all(), name) > 1) {
        throw new ConfigException(
            "the input, output and dead-letter topics must differ, but "
                + name
                + " is named twice");
      }
    }
    if (threads < 0) {
      throw new ConfigException("the number of threads is " + threads + "; it cannot be negative");
    }
    if (heapBudget < MIN_HEAP_BUDGET) {
      throw new ConfigException(
          "the heap budget is "
              + heapBudget
              + " bytes; it must be at least "
              + MIN_HEAP_BUDGET
              + " (16 MiB)");
    }
    group = group.strip();
    instanceId = instanceId == null ? null : instanceId.strip();
    if (group.isEmpty()) {
      throw new ConfigException(
          "the consumer group needs a name; set it with "
              + connection.messageStyle().setting("--group"));
    }
    if (instanceId != null && !instanceId.matches("[a-zA-Z0-9._-]{1,200}")) {
      throw new ConfigException(
          "the instance id is "
              + LogText.quote(instanceId)
              + "; use 1 to 200 of a-z, A-Z, 0-9, '.', '_' and '-'");
    }
  }

  /** Returns the budget for a loop that has the JVM to itself. */
  public static long defaultHeapBudget() {
    return Math.max(MIN_HEAP_BUDGET, Runtime.getRuntime().maxMemory() / 8 * 5);
  }

  /** Tells whether Kafka accepts this as the name of a topic. */
  public static boolean isTopicName(String name) {
    return TOPIC_NAME.matcher(name).matches();
  }

  public boolean repliesAreEnabled() {
    return replyTopics != null;
  }

  /** Returns the number of threads to start for this many cores and input partitions. */
  public int threadsFor(int cores, int partitions) {
    return threads > 0
        ? threads
        : (int) Math.max(1, Math.min(Math.min(cores, partitions), heapBudget / HEAP_PER_THREAD));
  }
}
