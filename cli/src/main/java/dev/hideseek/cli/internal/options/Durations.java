package dev.hideseek.cli.internal.options;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads durations such as 500ms, 30s and 5m. */
public final class Durations implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    Matcher parts =
        Pattern.compile("(\\d{1,9}(?:\\.\\d{1,3})?)(ms|s|m|h)")
            .matcher(text.equals("0") ? "0s" : text);
    if (!parts.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a duration; write it as 500ms, 30s or 5m");
    }
    long unit =
        switch (parts.group(2)) {
          case "ms" -> 1;
          case "s" -> 1_000;
          case "m" -> 60_000;
          default -> 3_600_000;
        };
    Duration duration = Duration.ofMillis(Math.round(Double.parseDouble(parts.group(1)) * unit));
    if (duration.toDays() > 365) {
      throw new TypeConversionException("'" + text + "' is longer than a year");
    }
    return duration;
  }
}
