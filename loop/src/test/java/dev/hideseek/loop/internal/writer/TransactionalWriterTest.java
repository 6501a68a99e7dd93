package dev.hideseek.loop.internal.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class TransactionalWriterTest {
  @Test
  void aQuotasDelayIsNotTakenForARoundTrip() {
    assertThat(TransactionalWriter.timeInRoundTrips(100, 100)).isEqualTo(Duration.ofNanos(300));
    assertThat(TransactionalWriter.timeInRoundTrips(200, 100)).isEqualTo(Duration.ofNanos(500));
    assertThat(TransactionalWriter.timeInRoundTrips(9_000, 100)).isEqualTo(Duration.ofNanos(500));
    assertThat(TransactionalWriter.timeInRoundTrips(100, 9_000)).isEqualTo(Duration.ofNanos(300));
  }
}
