package dev.hideseek.loop.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RecordClockTest {
  private static final long MICRO = 1_000;
  private static final long MILLI = 1_000_000;

  private long now;
  private int readings;
  private final RecordClock clock =
      new RecordClock(
          () -> {
            readings++;
            return now;
          });

  @Test
  void fastRecordsShareAReading() {
    clock.exactNanoTime();
    for (int i = 0; i < 1_000; i++) {
      assertThat(afterRecordOf(MICRO)).isBetween(now - 32 * MICRO, now);
    }
    assertThat(readings).isLessThan(40);
  }

  @Test
  void slowRecordsGetTheExactTime() {
    clock.exactNanoTime();
    for (int i = 0; i < 100; i++) {
      assertThat(afterRecordOf(MILLI)).isEqualTo(now);
    }
  }

  @Test
  void theTimeIsExactAgainOnceTheReadingHasExpired() {
    clock.exactNanoTime();
    afterRecordOf(MICRO);
    assertThat(afterRecordOf(100 * MILLI)).isLessThan(now);

    clock.expire();

    assertThat(afterRecordOf(100 * MILLI)).isEqualTo(now);
    assertThat(afterRecordOf(100 * MILLI)).isEqualTo(now);
  }

  private long afterRecordOf(long nanos) {
    now += nanos;
    return clock.nanoTimeAfterRecord();
  }
}
