package dev.hideseek.loop.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hideseek.cluster.ClusterException;
import dev.hideseek.loop.LoopException;
import dev.hideseek.loop.internal.Fixtures;
import dev.hideseek.loop.internal.config.WorkerConfig;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class FailurePolicyTest {
  private Duration now = Duration.ZERO;
  private final FailurePolicy policy =
      new FailurePolicy(
          new WorkerConfig(Fixtures.config(Map.of(), "replies"), "eu-0", 1), () -> now.toNanos());

  @Test
  void aTemporaryErrorIsRetried() {
    assertThat(
            List.of(
                new TimeoutException(),
                new ProducerFencedException(""),
                new CommitFailedException(),
                new TopicAuthorizationException(Set.of("replies"))))
        .allSatisfy(error -> policy.pauseOrThrow(new KafkaException(error)));
  }

  @Test
  void whatNeedsAPersonStopsTheLoop() {
    assertThat(
            List.of(
                new SaslAuthenticationException("no"),
                new TopicAuthorizationException(Set.of(Fixtures.TOPICS.output())),
                new UnsupportedVersionException("old")))
        .allSatisfy(
            error ->
                assertThatThrownBy(() -> policy.pauseOrThrow(new KafkaException(error)))
                    .isInstanceOf(ClusterException.class));
  }

  @Test
  void aTransactionTimeoutAboveTheBrokersLimitIsAConfigurationError() {
    KafkaException asTheProducerThrowsIt =
        new KafkaException(
            "Unexpected error in InitProducerIdResponse; "
                + Errors.INVALID_TRANSACTION_TIMEOUT.message());

    assertThatThrownBy(() -> policy.pauseOrThrow(asTheProducerThrowsIt))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("transaction.max.timeout.ms");
  }

  @Test
  void aCodecThatCannotBeLoadedStopsItAndAnotherErrorDoesNot() {
    policy.pauseOrThrow(new KafkaException(new LinkageError("another library")));
    assertThatThrownBy(
            () -> policy.pauseOrThrow(new KafkaException(new LinkageError("org.xerial.snappy"))))
        .hasMessageContaining("cannot load a compression codec");
  }

  @Test
  void anInstanceIdIsGivenUpAtTheSecondFenceInFiveMinutes() {
    KafkaException fenced = new FencedInstanceIdException("");
    policy.pauseOrThrow(fenced);
    now = now.plusMinutes(5);
    policy.pauseOrThrow(fenced);
    now = now.plusMinutes(5).minusNanos(1);
    assertThatThrownBy(() -> policy.pauseOrThrow(fenced))
        .isInstanceOf(LoopException.class)
        .hasMessageContaining("took over the instance id eu");
  }

  @Test
  void aFenceIsBlamedOnAnotherProducerOnlyBeforeTheTimeOut() {
    KafkaException fenced = new ProducerFencedException("fenced");
    assertThat(policy.describe(fenced, Duration.ofSeconds(9)))
        .contains("transactional id g-eu-0", "choose another instanceId()");
    assertThat(policy.describe(fenced, Duration.ofSeconds(10))).isEqualTo("fenced");
  }

  @Test
  void thePauseGrowsWithTheTroubleToHalfASecond() {
    assertThat(
            LongStream.range(0, 8).map(i -> policy.pauseOrThrow(new TimeoutException()).toMillis()))
        .containsExactly(5L, 10L, 20L, 40L, 80L, 160L, 320L, 500L);
    policy.resetBackoff();
    assertThat(policy.pauseOrThrow(new TimeoutException())).hasMillis(5);
  }
}
