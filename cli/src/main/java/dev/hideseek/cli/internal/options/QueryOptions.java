package dev.hideseek.cli.internal.options;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.cli.internal.io.OutputFormat;
import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Variant;
import dev.hideseek.schemas.internal.Defaults;
import dev.hideseek.schemas.internal.Field;
import dev.hideseek.schemas.internal.Text;
import dev.hideseek.schemas.internal.Variants;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What queries mean when they do not say, and how their outcomes are printed. */
public final class QueryOptions {
  /** The judge's problems that ask for the time alone. */
  private static final Set<String> TIME_ONLY = Set.of("1697", "13549");

  @Option(
      names = "--variant",
      paramLabel = "VARIANT",
      order = 20,
      description =
          "For queries that do not say: standard (default; also 1697, 13913) or free-teleport (13549).")
  private String variant = "standard";

  @Option(
      names = "--path-format",
      paramLabel = "FORMAT",
      order = 21,
      description = "For queries that do not say: full (default), waypoints or none.")
  private @Nullable String pathFormat;

  @Option(
      names = "--output",
      paramLabel = "FORMAT",
      order = 22,
      description = "json, csv or text. Default: text for ask and solve, else json.")
  private @Nullable OutputFormat output;

  public OutputFormat output(OutputFormat usual) {
    return requireNonNullElse(output, usual);
  }

  public Defaults defaults(OutputFormat usual) {
    Variant rules = Variants.named(variant);
    if (rules == null) {
      throw CommandFailure.usage(
          "--variant is " + Text.quote(variant) + "; it must be " + Variants.CHOICES);
    }
    if (pathFormat == null) {
      boolean timeOnly = output(usual) == OutputFormat.TEXT && TIME_ONLY.contains(variant.strip());
      return new Defaults(rules, timeOnly ? PathFormat.NONE : PathFormat.FULL);
    }
    PathFormat format = Field.pathFormat(pathFormat);
    if (format == null) {
      throw CommandFailure.usage(
          "--path-format is " + Text.quote(pathFormat) + "; it must be " + Field.PATH_FORMATS);
    }
    return new Defaults(rules, format);
  }
}
