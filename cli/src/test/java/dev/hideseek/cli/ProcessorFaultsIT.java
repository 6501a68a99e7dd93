package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.consumer.Processor;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Wait;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.IsolationLevel;
import org.junit.jupiter.api.Test;

/** Real processes are killed, frozen and doubled under load. */
class ProcessorFaultsIT extends CommandFixture {
  @Test
  void exactlyOneOutcomeAndOrderedWhenKilledInsideATransaction() throws Exception {
    Feed feed = own(new Feed(pipeline, 500));
    ChildProcess processor = serve("a");
    for (int round = 0; round < 3; round++) {
      awaitProgress();
      freezeInsideATransaction(processor, "a");
      processor.restart();
    }
    feed.assertGuaranteesHeld();
  }

  @Test
  void exactlyOneOutcomeAndOrderedWhenFrozenPastTheSession() throws Exception {
    Feed feed = own(new Feed(pipeline, 500));
    ChildProcess frozen = serve("a");
    awaitProgress();
    freezeInsideATransaction(frozen, "a");
    ChildProcess successor = serve("b");
    awaitProgress();
    frozen.signal("CONT");
    frozen.awaitErr("Starting again from the committed offsets");
    successor.signal("TERM");
    assertThat(successor.awaitExit()).isZero();
    awaitProgress();
    feed.assertGuaranteesHeld();
  }

  @Test
  void aProcessorThatJoinsTakesOverAShareOfTheWork() throws Exception {
    Feed feed = own(new Feed(pipeline, 500));
    Processor first = startProcessor();
    awaitProgress();

    Processor joining = startProcessor();
    Wait.until("the newcomer's results", () -> joining.counts().results() > 100);
    long before = first.counts().results();
    Wait.until("more results of the first", () -> first.counts().results() > before + 100);

    feed.assertGuaranteesHeld();
  }

  @Test
  void ofTwoWithOneInstanceIdTheOlderStopsAndSaysWhy() throws Exception {
    Feed feed = own(new Feed(pipeline, 500));
    ChildProcess older = serve("same");
    awaitProgress();
    ChildProcess newer = serve("same");
    assertThat(older.awaitExit()).isEqualTo(4);
    assertThat(older.err()).contains("another process took over the instance id same");
    awaitProgress();
    feed.assertGuaranteesHeld();
    assertThat(newer.isAlive()).isTrue();
  }

  private ChildProcess serve(String instance) throws IOException {
    return own(
        new Hideseek(
                "serve",
                "--threads",
                1,
                "--instance-id",
                instance,
                "--command-property",
                "session.timeout.ms=3000",
                "--command-property",
                "heartbeat.interval.ms=300",
                "--command-property",
                "transaction.timeout.ms=4000",
                pipeline.groupFlags())
            .start());
  }

  private void awaitProgress() {
    long sent = pipeline.end(topics.queries(), IsolationLevel.READ_COMMITTED);
    Wait.until("queries sent from now on to be answered", () -> pipeline.committed() > sent + 200);
  }

  private void freezeInsideATransaction(ChildProcess processor, String instance) {
    String id = pipeline.group() + "-" + instance + "-0";
    Wait.until(
        "a freeze inside a transaction",
        () -> {
          processor.signal("STOP");
          boolean inside =
              Wait.forAnswer(pipeline.admin().describeTransactions(List.of(id)).description(id))
                      .state()
                  == TransactionState.ONGOING;
          if (!inside) {
            processor.signal("CONT");
          }
          return inside;
        });
  }
}
