package dev.hideseek.cli.internal.options;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Supplies the flags that are not given: HIDESEEK_BOOTSTRAP_SERVER for --bootstrap-server. */
public final class Environment implements IDefaultValueProvider {
  public static final String PREFIX = "HIDESEEK_";

  public static String variable(OptionSpec option) {
    return PREFIX + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String value = System.getenv(variable(option));
    // Kubernetes sets HIDESEEK_PORT=tcp://… for a service named hideseek.
    return value == null || value.isEmpty() || value.startsWith("tcp://") ? null : value;
  }
}
