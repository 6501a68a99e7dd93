package dev.hideseek.cluster.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.types.Password;

/** Keeps the values of secret properties out of messages, which Kafka sometimes puts them in. */
public final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)password|secret|jaas|token$|credential|user\\.info|\\.key$");
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]+");

  private final List<String> values = new ArrayList<>();
  private final Set<String> words = new HashSet<>();

  Secrets(Map<String, ?> properties) {
    properties.forEach(
        (name, value) -> {
          String text = value instanceof Password password ? password.value() : value.toString();
          if (SECRET_NAME.matcher(name).find() && !text.isBlank()) {
            values.add(text);
            words.addAll(SEPARATORS.splitAsStream(text).toList());
          }
        });
  }

  /** Takes what follows a secret's name, after an equals sign or as the next argument. */
  public static Secrets ofCommandLine(String... args) {
    Map<String, String> found = new HashMap<>();
    for (int i = 0; i < args.length; i++) {
      String[] pair = args[i].replaceFirst("^-[^=]*=(?=.*=)", "").split("=", 2);
      if (pair.length == 2 || i + 1 < args.length) {
        found.put(i + " " + pair[0], pair.length == 2 ? pair[1] : args[i + 1]);
      }
    }
    return new Secrets(found);
  }

  /** Hides each secret, and each quotation that holds a word of one, as parsers quote fragments. */
  public String hideIn(String message) {
    String hidden = message;
    for (String value : values) {
      hidden = hidden.replace(value, "[hidden]");
    }
    return Pattern.compile("'[^']+'")
        .matcher(hidden)
        .replaceAll(
            quoted ->
                SEPARATORS
                        .splitAsStream(quoted.group())
                        .anyMatch(word -> !word.isEmpty() && words.contains(word))
                    ? "[hidden]"
                    : Matcher.quoteReplacement(quoted.group()));
  }
}
