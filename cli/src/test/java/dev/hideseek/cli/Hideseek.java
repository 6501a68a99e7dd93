package dev.hideseek.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.hideseek.cli.internal.InThisJvm;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.Wait;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a command: packaged and in a process, as a user would, or much sooner in the test's JVM.
 * Only signals, pipes, the heap, the start script and the package need a process.
 */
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
    return new Hideseek(args).inThisJvm("");
  }

  /** Makes a key and a self-signed certificate for 127.0.0.1. */
  static void makeKeyStore(Path file, String password) throws Exception {
    new Hideseek(
            List.of("-genkeypair -keyalg EC -dname CN=localhost -ext san=ip:127.0.0.1".split(" ")),
            "-keystore",
            file,
            "-storepass",
            password)
        .through(Path.of(System.getProperty("java.home"), "bin", "keytool"))
        .withInput("")
        .expect(0);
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

  /** Runs it to its end in a process. */
  Ended withInput(String input) throws Exception {
    try (ChildProcess process = start().withInput(input)) {
      return withoutStackTrace(new Ended(process.awaitExit(), process.out(), process.err()));
    }
  }

  Ended inThisJvm(String input) {
    List<String> args = builder.command().subList(1, builder.command().size());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        assertTimeoutPreemptively(
            Wait.LIMIT,
            () -> InThisJvm.run(args, builder.environment(), input, out, err),
            () -> "still running: " + err.toString(UTF_8));
    return withoutStackTrace(new Ended(status, out.toString(UTF_8), err.toString(UTF_8)));
  }

  private Ended withoutStackTrace(Ended ended) {
    if (!builder.command().contains("debug")) {
      assertThat(ended.err).as("no stack trace").doesNotContain("\n\tat ");
    }
    return ended;
  }
}
