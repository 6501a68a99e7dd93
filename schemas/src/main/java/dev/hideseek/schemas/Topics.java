package dev.hideseek.schemas;

import dev.hideseek.schemas.internal.Text;
import java.util.Collections;
import java.util.List;

/** The three topics of one pipeline. */
public record Topics(String queries, String results, String deadLetters) {
  /** {@code hideseek.queries}, {@code hideseek.results} and {@code hideseek.dead-letters}. */
  public static final Topics DEFAULT =
      new Topics("hideseek.queries", "hideseek.results", "hideseek.dead-letters");

  /**
   * Drops white space around the names, and checks them.
   *
   * @throws IllegalArgumentException if Kafka would refuse a name, or two are equal
   */
  public Topics {
    queries = queries.strip();
    results = results.strip();
    deadLetters = deadLetters.strip();
    List<String> names = List.of(queries, results, deadLetters);
    for (String name : names) {
      if (!name.matches("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}")) {
        throw new IllegalArgumentException(
            Text.quote(name)
                + " is not a topic name; use 1 to 249 of a-z, A-Z, 0-9, '.', '_' and '-'");
      }
      if (Collections.frequency(names, name) > 1) {
        throw new IllegalArgumentException(
            "the queries, results and dead-letter topics must differ, but "
                + name
                + " is named twice");
      }
    }
  }

  /** Returns the names: queries, results, dead letters. */
  public List<String> all() {
    return List.of(queries, results, deadLetters);
  }
}
