package dev.hideseek.cli.internal.options;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads durations such as 500ms, 30s, 5m and 1h30m. */
public final class Durations implements ITypeConverter<Duration> {
  private static final String AMOUNT = "(\\d{1,9}(?:\\.\\d{1,3})?)";
  private static final Pattern PARTS =
      Pattern.compile("(?:%1$sh)?(?:%1$sm)?(?:%1$ss)?(?:%1$sms)?".formatted(AMOUNT));
  private static final long[] MILLIS_OF_PART = {3_600_000, 60_000, 1_000, 1};

  @Override
  public Duration convert(String text) {
    Matcher parts = PARTS.matcher(text.equals("0") ? "0s" : text);
    if (text.isEmpty() || !parts.matches()) {
      throw new TypeConversionException(
          "'" + text + "' is not a duration; write it as 500ms, 30s, 5m or 1h30m");
    }
    double millis = 0;
    for (int part = 0; part < MILLIS_OF_PART.length; part++) {
      String amount = parts.group(part + 1);
      millis += amount == null ? 0 : Double.parseDouble(amount) * (double) MILLIS_OF_PART[part];
    }
    Duration duration = Duration.ofMillis(Math.round(millis));
    if (duration.toDays() > 365) {
      throw new TypeConversionException("'" + text + "' is longer than a year");
    }
    return duration;
  }
}
