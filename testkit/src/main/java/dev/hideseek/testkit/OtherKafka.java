package dev.hideseek.testkit;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.Uuid;

/** A broker of another Kafka version, from a folder of its jars and in a JVM of its own. */
final class OtherKafka {
  private OtherKafka() {}

  /** Formats the data folder and starts the broker. Clients wait for it by themselves. */
  static ChildProcess start(Path jars, Properties settings, Path folder) throws IOException {
    String file = folder.resolve("server.properties").toString();
    try (Writer out = Files.newBufferedWriter(Path.of(file))) {
      settings.store(out, null);
    }
    String cluster = "--cluster-id=" + Uuid.randomUuid();
    try (ChildProcess format =
        java(jars, "kafka.tools.StorageTool", "format", "-c", file, cluster)) {
      Wait.until("the formatted folder", () -> !format.isAlive());
      if (!format.out().contains("Formatting")) {
        throw new IOException("the Kafka in " + jars + " does not run: " + format.err());
      }
    }
    return java(jars, "kafka.Kafka", file);
  }

  private static ChildProcess java(Path jars, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(BrokerProcesses.SMALL_JVM);
    command.addAll(List.of("-cp", jars + "/*"));
    command.addAll(List.of(args));
    return new ChildProcess(new ProcessBuilder(command));
  }
}
