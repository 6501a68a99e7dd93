package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.testkit.BrokerProcesses;
import dev.hideseek.testkit.ChildProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Kills, stops and freezes the long run's processors and brokers. */
final class ProcessFaults {
  private enum Kind {
    KILL_PROCESSOR,
    STOP_PROCESSOR,
    FREEZE_PROCESSOR,
    KILL_BROKER,
    FREEZE_BROKER
  }

  private final List<Kind> deck = new ArrayList<>();
  private final List<ChildProcess> processors;
  private final BrokerProcesses brokers;
  private final Dice dice;
  private final FaultLog log;

  ProcessFaults(List<ChildProcess> processors, BrokerProcesses brokers, Dice dice, FaultLog log) {
    this.processors = processors;
    this.brokers = brokers;
    this.dice = dice;
    this.log = log;
  }

  void injectNext() throws Exception {
    Kind kind = dice.draw(deck, Kind.values());
    int number = dice.between(0, 2);
    ChildProcess processor = processors.get(number);
    Duration length = Duration.ZERO;
    switch (kind) {
      case KILL_PROCESSOR -> processor.restart();
      case STOP_PROCESSOR -> {
        processor.signal("TERM");
        // A JVM that is still starting has no handler yet.
        assertThat(processor.awaitExit())
            .as("the exit status, with %s", processor.err())
            .isIn(0, 143);
        processor.restart();
      }
      case FREEZE_PROCESSOR -> length = freeze(processor);
      case KILL_BROKER -> brokers.node(number).restart();
      case FREEZE_BROKER -> length = freeze(brokers.node(number));
    }
    log.add(kind, "number " + number, length, 0);
  }

  private Duration freeze(ChildProcess process) throws Exception {
    Duration length = dice.faultLength();
    process.signal("STOP");
    Thread.sleep(length.toMillis());
    process.signal("CONT");
    return length;
  }
}
