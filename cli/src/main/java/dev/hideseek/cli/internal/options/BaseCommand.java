package dev.hideseek.cli.internal.options;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.consumer.ProcessorException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What every command has: help, and a log level that is set before anything logs. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExample:%n",
    descriptionHeading = "%n",
    parameterListHeading = "%n")
public abstract class BaseCommand implements Callable<Integer> {
  protected enum LogLevel {
    ERROR,
    WARN,
    INFO,
    DEBUG
  }

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      order = 98,
      description = "error, warn, info or debug, which adds Kafka's own log.")
  private @Nullable LogLevel logLevel;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = 99,
      description = "Show this help.")
  boolean help;

  /** Returns the exit status. */
  protected abstract int run() throws Exception;

  protected LogLevel defaultLogLevel() {
    return LogLevel.WARN;
  }

  @Override
  public final Integer call() throws Exception {
    LogLevel level = requireNonNullElse(logLevel, defaultLogLevel());
    configureLogger("defaultLogLevel", level == LogLevel.DEBUG ? "info" : "off");
    configureLogger("log.dev.hideseek", level.name());
    // The command itself says what stopped the processor.
    configureLogger(
        "log." + ProcessorException.class.getName(), level == LogLevel.DEBUG ? "error" : "off");
    configureLogger("showDateTime", "true");
    configureLogger("dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
    configureLogger("showThreadName", Boolean.toString(level == LogLevel.DEBUG));
    configureLogger("showLogName", Boolean.toString(level == LogLevel.DEBUG));
    try {
      return run();
    } catch (Error e) {
      // picocli hands only exceptions to its handler.
      throw new ExecutionException(e);
    }
  }

  private static void configureLogger(String name, String value) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.".concat(name), value);
  }
}
