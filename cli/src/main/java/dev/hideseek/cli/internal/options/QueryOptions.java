package dev.hideseek.cli.internal.options;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.cli.internal.io.Column;
import dev.hideseek.cli.internal.io.Output;
import dev.hideseek.cli.internal.io.OutputFormat;
import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.schemas.PathFormat;
import dev.hideseek.schemas.Variant;
import dev.hideseek.schemas.internal.Defaults;
import dev.hideseek.schemas.internal.Field;
import dev.hideseek.schemas.internal.Text;
import dev.hideseek.schemas.internal.Variants;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What queries mean when they do not say, and how their outcomes are printed. */
public final class QueryOptions {
  /** The one problem of the series that asks for the path. */
  private static final String PATH_PROBLEM = "13913";

  @Option(
      names = "--variant",
      paramLabel = "VARIANT",
      order = 20,
      completionCandidates = VariantLabels.class,
      description =
          "For queries that do not say: ${COMPLETION-CANDIDATES}, or a Baekjoon problem number. Default: standard.")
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

  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      order = 23,
      description =
          "The columns of csv, from id,n,k,variant,time,path,waypoints,errorCode,errorMessage (the default), ways and caught.")
  private @Nullable String columns;

  public Output output(OutputFormat usual) {
    OutputFormat format = requireNonNullElse(output, usual);
    if (columns == null) {
      return new Output(format, Column.defaults(variant()));
    }
    if (format != OutputFormat.CSV) {
      throw CommandFailure.usage("--columns needs --output csv");
    }
    return new Output(format, Stream.of(columns.split(",", -1)).map(QueryOptions::column).toList());
  }

  /** Also checks the flags for the output, so that a mistake in them shows before any work. */
  public Defaults defaults(OutputFormat usual) {
    Variant rules = variant();
    boolean forJudge = output(usual).format() == OutputFormat.TEXT;
    if (pathFormat == null) {
      boolean noPath =
          forJudge && variant.strip().matches("\\d+") && !variant.strip().equals(PATH_PROBLEM);
      return new Defaults(rules, noPath ? PathFormat.NONE : PathFormat.FULL);
    }
    PathFormat format = Field.pathFormat(pathFormat);
    if (format == null) {
      throw CommandFailure.usage(
          "--path-format is " + Text.quote(pathFormat) + "; it must be " + Field.PATH_FORMATS);
    }
    return new Defaults(rules, format);
  }

  private Variant variant() {
    Variant named = Variants.named(variant);
    if (named == null) {
      throw CommandFailure.usage(
          "--variant is " + Text.quote(variant) + "; it must be " + Variants.CHOICES);
    }
    return named;
  }

  private static Column column(String name) {
    Column column = Column.named(name);
    if (column == null) {
      throw CommandFailure.usage(
          "--columns has " + Text.quote(name) + "; it takes " + List.of(Column.values()));
    }
    return column;
  }

  /** The variants, for the help and the shell's completion. */
  static final class VariantLabels implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Variant.values()).map(Variant::label).iterator();
    }
  }
}
