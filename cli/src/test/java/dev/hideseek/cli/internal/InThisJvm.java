package dev.hideseek.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hideseek.cli.internal.log.LogSettings;
import dev.hideseek.cli.internal.options.Environment;
import dev.hideseek.cli.internal.process.Lifetime;
import dev.hideseek.cli.internal.process.StandardOutput;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Runs a command as {@link Main} does, but with streams of its own and with no exit. */
public final class InThisJvm {
  private InThisJvm() {}

  /** Returns the exit status. */
  public static synchronized int run(
      List<String> args,
      Map<String, String> environment,
      String input,
      OutputStream out,
      OutputStream err) {
    InputStream ownIn = System.in;
    PrintStream ownOut = System.out;
    PrintStream ownErr = System.err;
    LogSettings ownLog = LogSettings.current();
    Properties ownProperties = (Properties) System.getProperties().clone();
    // The build's log levels would beat the command's.
    System.getProperties().keySet().removeIf(name -> name.toString().startsWith("org.slf4j."));
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    StandardOutput.redirect(out);
    try {
      return Main.commandLine(new Environment(environment)).execute(args.toArray(String[]::new));
    } finally {
      Lifetime.closeAll();
      System.setIn(ownIn);
      System.setOut(ownOut);
      System.setErr(ownErr);
      System.setProperties(ownProperties);
      LogSettings.use(ownLog);
    }
  }
}
