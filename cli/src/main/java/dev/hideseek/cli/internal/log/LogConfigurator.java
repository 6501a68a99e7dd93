package dev.hideseek.cli.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.FileAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.Encoder;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;

/** Sets Logback up, which finds this class as a service when the first logger is asked for. */
public final class LogConfigurator extends ContextAwareBase implements Configurator {
  private static final String STANDARD_ERROR = "System.err";
  private static final String STANDARD_OUTPUT = "System.out";

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    setContext(loggers);
    LogSettings.follow(() -> apply(LogSettings.current(), loggers));
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private void apply(LogSettings settings, LoggerContext loggers) {
    LogProperties properties = new LogProperties(settings);
    loggers.reset();
    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.setLevel(level(properties.get("defaultLogLevel", "")));
    properties.levelsByLogger().forEach((name, is) -> loggers.getLogger(name).setLevel(level(is)));
    Logger notes = loggers.getLogger(LogSettings.NOTES);
    notes.setLevel(Level.INFO);

    String target = properties.get("logFile", STANDARD_ERROR);
    OutputStreamAppender<ILoggingEvent> log = appender(target, encoder(settings, properties));
    root.addAppender(log);
    if (!target.equalsIgnoreCase(STANDARD_ERROR)) {
      // Standard error still tells why a command failed, and takes the log if the file cannot.
      (log.isStarted() ? notes : root)
          .addAppender(appender(STANDARD_ERROR, encoder(settings, properties)));
    }
    // Logback would print its own complaints among the data on standard output.
    loggers.getStatusManager().clear();
  }

  private static Level level(String name) {
    return Level.toLevel(name, Level.INFO);
  }

  private Encoder<ILoggingEvent> encoder(LogSettings settings, LogProperties properties) {
    Encoder<ILoggingEvent> encoder =
        settings.format() == LogSettings.Format.JSON ? new JsonEncoder() : text(properties);
    encoder.setContext(getContext());
    encoder.start();
    return encoder;
  }

  private static Encoder<ILoggingEvent> text(LogProperties properties) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setLayout(new TextLayout(properties));
    encoder.setCharset(UTF_8);
    return encoder;
  }

  private OutputStreamAppender<ILoggingEvent> appender(
      String target, Encoder<ILoggingEvent> encoder) {
    OutputStreamAppender<ILoggingEvent> appender;
    if (target.equalsIgnoreCase(STANDARD_ERROR) || target.equalsIgnoreCase(STANDARD_OUTPUT)) {
      ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
      console.setTarget(target);
      appender = console;
    } else {
      FileAppender<ILoggingEvent> file = new FileAppender<>();
      file.setFile(target);
      file.setAppend(false);
      appender = file;
    }
    appender.setContext(getContext());
    appender.setName(target);
    appender.setEncoder(encoder);
    appender.start();
    return appender;
  }
}
