package dev.hideseek.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hideseek.broker.internal.KafkaNode;
import dev.hideseek.testkit.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that bring their own broker: what they keep, and what they leave behind. */
class LocalBrokerIT {
  @TempDir Path folder;

  @Test
  void devKeepsItsDataFolderAcrossARestartAndLeavesNothingElseBehind() throws Exception {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    int port = KafkaNode.freePort();
    List<String> kafka = List.of("--bootstrap-server", "127.0.0.1:" + port);
    Hideseek dev =
        new Hideseek("dev", "--port", port, "--partitions", 1, "--data-dir", folder.resolve("data"))
            .javaOption("-Djava.io.tmpdir=" + temporary);
    for (int offset = 0; offset < 2; offset++) {
      try (ChildProcess running = dev.start()) {
        running.awaitErr("Kafka is ready");
        assertThat(Hideseek.run("ask", 5, 17, "--output", "json", kafka).expect(0).out())
            .contains("\"offset\":" + offset + ",");
        if (offset == 1) {
          assertThat(Hideseek.run("audit", "--json", "-", kafka).expect(0).out())
              .as("the first query was not answered again")
              .contains("\"queries\" : 2,", "\"results\" : 2,");
        }
        running.signal("TERM");
        assertThat(running.awaitExit()).isZero();
      }
    }
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void aBrokerThatLosesItsFolderEndsDevWithTheCause() throws Exception {
    try (ChildProcess dev =
        new Hideseek("dev", "--port", 0, "--broker-only")
            .javaOption("-Djava.io.tmpdir=" + folder)
            .start()) {
      dev.awaitErr("Kafka is ready");
      try (Stream<Path> folders = Files.list(folder).filter(Files::isDirectory)) {
        Path data = folders.findFirst().orElseThrow();
        Files.move(data.resolve("kafka"), data.resolve("moved"));
      }
      assertThat(dev.awaitExit()).isEqualTo(4);
      assertThat(dev.err()).contains("the local broker died", "is gone or cannot be written");
    }
    assertThat(folder).isEmptyDirectory();
  }

  /** A user namespace lets any user on Linux mount a small disk that no other process sees. */
  @Test
  void aFullDiskEndsRunWithTheCause() throws Exception {
    assumeTrue(canMountADisk(), "this system has no user namespaces");
    Path queries =
        Files.writeString(
            folder.resolve("queries"),
            IntStream.range(0, 200).mapToObj(k -> "100000 " + k).collect(joining("\n")));
    Path disk = Files.createDirectory(folder.resolve("disk"));
    String script =
        "mount -t tmpfs -o size=8m none \"$0\"; \"$@\" >/dev/null; status=$?; ls \"$0\"; exit $status";
    Hideseek.Ended ended =
        new Hideseek(Hideseek.SCRIPT, "run", queries)
            .through("unshare", "-rm", "sh", "-c", script, disk)
            .javaOption("-Djava.io.tmpdir=" + disk)
            .withInput("")
            .expect(4);
    assertThat(ended.err()).contains("the local broker died: the disk that holds " + disk);
    assertThat(ended.out()).as("what is left on the disk").isEmpty();
  }

  private boolean canMountADisk() throws InterruptedException {
    try {
      return new ProcessBuilder("unshare", "-rm", "mount", "-t", "tmpfs", "none", folder.toString())
              .start()
              .waitFor()
          == 0;
    } catch (IOException noUnshare) {
      return false;
    }
  }
}
