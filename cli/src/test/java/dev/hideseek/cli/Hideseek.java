package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.testkit.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts the packaged command, as a user would. */
final class Hideseek {
  static final Path SCRIPT = Path.of("target/hideseek/hideseek/bin/hideseek").toAbsolutePath();
  static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

  record Ended(int status, String out, String err) {
    Ended expect(int expected) {
      assertThat(status).as("the exit status, with %s", err).isEqualTo(expected);
      return this;
    }
  }

  private final ProcessBuilder builder = new ProcessBuilder(SCRIPT.toString());

  /** An argument that is a list stands for its items. */
  Hideseek(Object... args) {
    for (Object arg : args) {
      (arg instanceof List<?> list ? list : List.of(arg))
          .forEach(item -> builder.command().add(item.toString()));
    }
    // The JVM announces options from these on standard error.
    builder.environment().keySet().removeIf(name -> name.matches("HIDESEEK_.*|.*JAVA.*_OPTIONS"));
    env("JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1");
  }

  static Ended run(Object... args) throws Exception {
    return new Hideseek(args).withInput("");
  }

  Hideseek env(String name, Object value) {
    builder.environment().put(name, value.toString());
    return this;
  }

  Hideseek javaOption(String option) {
    return env("JAVA_OPTS", builder.environment().get("JAVA_OPTS") + " " + option);
  }

  Hideseek through(Object... start) {
    builder.command().remove(0);
    builder.command().addAll(0, Stream.of(start).map(Object::toString).toList());
    return this;
  }

  ChildProcess start() throws IOException {
    return new ChildProcess(builder);
  }

  Ended withInput(String input) throws Exception {
    try (ChildProcess process = start().withInput(input)) {
      Ended ended = new Ended(process.awaitExit(), process.out(), process.err());
      if (!builder.command().contains("debug")) {
        assertThat(ended.err).as("no stack trace").doesNotContain("\n\tat ");
      }
      return ended;
    }
  }
}
