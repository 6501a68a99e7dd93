package dev.hideseek.cli.internal;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.broker.internal.BrokerDiedException;
import dev.hideseek.cli.internal.options.Environment;
import dev.hideseek.cli.internal.options.LogOptions;
import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.cli.internal.process.Lifetime;
import dev.hideseek.cli.internal.process.StandardOutput;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.cluster.internal.Causes;
import dev.hideseek.cluster.internal.Secrets;
import dev.hideseek.consumer.ProcessorException;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Turns what went wrong into one line and an exit status. */
final class Failures {

  private Failures() {}

  static int reportUsage(ParameterException error, String[] args, Environment environment) {
    String message = Secrets.ofCommandLine(args).hideIn(String.valueOf(error.getMessage()));
    if (error.getArgSpec() instanceof OptionSpec option) {
      message += environment.origin(option);
    }
    LogOptions.among(args, environment).apply(false);
    Terminal.error(message);
    if (Terminal.isJson()) {
      return Exit.USAGE;
    }
    if (args.length == 0) {
      error.getCommandLine().usage(System.err);
      return Exit.USAGE;
    }
    CommandLine.UnmatchedArgumentException.printSuggestions(error, error.getCommandLine().getErr());
    System.err.println(
        "See `" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    return Exit.USAGE;
  }

  static int report(Throwable thrown) {
    Throwable error =
        thrown instanceof ExecutionException
            ? requireNonNullElse(thrown.getCause(), thrown)
            : thrown;
    if (Lifetime.isEnding() || Causes.include(error, StandardOutput.ReaderLeft.class)) {
      return Exit.DONE;
    }
    LoggerFactory.getLogger(Failures.class).debug("The command failed", error);
    if (error instanceof CommandFailure failure) {
      say(failure.getMessage());
      return failure.status();
    }
    int status = statusOf(error);
    if (isOutOfMemory(error)) {
      say("out of memory; give the JVM more, such as JAVA_OPTS=-Xmx2g");
    } else if (status == Exit.CANNOT_GO_ON
        && !(error instanceof ProcessorException || error instanceof BrokerDiedException)) {
      say("unexpected " + error + "; --log-level debug shows where");
    } else {
      say(error.getMessage());
    }
    return status;
  }

  private static int statusOf(Throwable error) {
    if (error instanceof BrokerDiedException || isOutOfMemory(error)) {
      return Exit.CANNOT_GO_ON;
    }
    if (error instanceof ConfigException || error instanceof IOException) {
      return Exit.USAGE;
    }
    return error instanceof KafkaException ? Exit.KAFKA : Exit.CANNOT_GO_ON;
  }

  /** The processor's own message is better, as it names the records that did not fit. */
  private static boolean isOutOfMemory(Throwable error) {
    return Causes.include(error, OutOfMemoryError.class) && !(error instanceof ProcessorException);
  }

  private static void say(@Nullable String message) {
    Lifetime.endWith(() -> Terminal.error(message));
  }
}
