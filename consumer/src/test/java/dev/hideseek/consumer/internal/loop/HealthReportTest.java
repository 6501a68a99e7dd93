package dev.hideseek.consumer.internal.loop;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class HealthReportTest {
  private static final Watcher.Sight ANSWERED =
      new Watcher.Sight(null, System.nanoTime(), 7, 0, Map.of("missing-topic", "create it"));

  @Test
  void aThreadThatFailsFor15SecondsMakesItNotReadyWithTheCauseAndTheFindings() {
    assertThat(HealthReport.of(true, ANSWERED, failingFor(1)).whyNotReady()).isNull();
    assertThat(HealthReport.of(true, ANSWERED, failingFor(15)).whyNotReady())
        .isEqualTo("timed out\ncreate it");
  }

  @Test
  void anOutageMakesItNotReadyAtOnce() {
    Watcher.Sight outage = new Watcher.Sight("no answer", System.nanoTime(), 7, 0, Map.of());
    assertThat(HealthReport.of(true, outage, null).whyNotReady()).isEqualTo("no answer");
  }

  private static Recovery.Trouble failingFor(int seconds) {
    return new Recovery.Trouble(System.nanoTime() - SECONDS.toNanos(seconds), "timed out");
  }
}
