package dev.hideseek.consumer.internal.loop;

import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.consumer.Search;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * What a processor is told.
 *
 * @param threads 0 for one a core, but no more than the partitions
 * @param startFrom where a group with no offsets starts; null for the beginning
 */
public record Settings(
    Connection connection,
    Topics topics,
    String group,
    int threads,
    Search search,
    @Nullable String instanceId,
    @Nullable Pattern replyTopics,
    @Nullable Instant startFrom) {

  public Settings {
    if (threads < 0) {
      throw new ConfigException("the number of threads is " + threads + "; it cannot be negative");
    }
    if (group.isBlank()) {
      throw new ConfigException("the group needs a name");
    }
    if (instanceId != null && !instanceId.matches("[a-zA-Z0-9._-]{1,200}")) {
      throw new ConfigException(
          "the instance id is "
              + Text.quote(instanceId)
              + "; use 1 to 200 of a-z, A-Z, 0-9, '.', '_' and '-'");
    }
  }

  /** Returns the connection with a time-out that is no longer than this. */
  Connection connectionWithin(Duration limit) {
    return connection.withTimeout(Collections.min(List.of(limit, connection.timeout())));
  }
}
