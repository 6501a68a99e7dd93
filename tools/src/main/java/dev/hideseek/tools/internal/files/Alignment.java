package dev.hideseek.tools.internal.files;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the names of a header stand, in a table whose cells are parted by blanks. There, counting
 * words goes wrong when a cell is empty or holds a blank, and only the layout shows it.
 */
final class Alignment {
  private static final Pattern PADDING = Pattern.compile("^\\h|\\h\\h\\H");

  /** These letters take two places on a screen. */
  private static final Pattern WIDE =
      Pattern.compile("[\\p{IsHan}\\p{IsHangul}\\p{IsHiragana}\\p{IsKatakana}]");

  private record Word(String text, int start, int end) {
    /** In an aligned table, a word does not even touch the name of another column. */
    boolean isUnder(Word name) {
      return start <= name.end && end >= name.start;
    }
  }

  private final List<Word> names;
  private final boolean padded;
  private final int n;
  private final int k;

  Alignment(Columns columns) {
    List<Word> words = words(columns.text(), 2);
    int count = columns.names().size();
    // The names come last, as a comment's mark may stand before them.
    boolean partedByBlanks =
        !columns.text().contains("\t")
            && words.size() >= count
            && words.get(words.size() - 1).text.equals(columns.names().get(count - 1));
    names = partedByBlanks ? words.subList(words.size() - count, words.size()) : List.of();
    padded = PADDING.matcher(columns.text()).find();
    n = columns.indexOf("n");
    k = columns.indexOf("k");
  }

  /**
   * Returns the row's cells: its words in order, unless the layout says otherwise. Then the layout
   * decides, and if it is not clear either, this returns null.
   */
  @Nullable List<String> cells(String row, List<String> inOrder) {
    if (names.isEmpty() || row.contains("\t") || !(padded || PADDING.matcher(row).find())) {
      return inOrder;
    }
    List<Word> words = words(row);
    boolean moved = showsQuery(words) && !(isUnderItsName(words, n) && isUnderItsName(words, k));
    boolean gap = IntStream.range(0, names.size()).anyMatch(column -> isEmpty(words, column));
    if (!moved && !gap) {
      return inOrder;
    }
    List<String> placed = byLayout(words);
    return placed != null || moved || words.size() < names.size() ? placed : inOrder;
  }

  /** Tells whether numbers stand under the names n and k of a padded header. */
  boolean showsQuery(String row) {
    return showsQuery(words(row));
  }

  private boolean showsQuery(List<Word> words) {
    return padded
        && words.stream()
            .filter(word -> SheetNumbers.isNumber(word.text))
            .map(this::columnsOver)
            .toList()
            .containsAll(List.of(List.of(n), List.of(k)));
  }

  private boolean isUnderItsName(List<Word> words, int column) {
    return column < words.size() && words.get(column).isUnder(names.get(column));
  }

  /** A header with no padding leaves n and k no room, so their values are seldom under them. */
  private boolean isEmpty(List<Word> words, int column) {
    Word name = names.get(column);
    return (padded || (column != n && column != k))
        && words.stream().noneMatch(word -> word.isUnder(name))
        && words.stream().anyMatch(word -> word.start > name.end);
  }

  /** Each word must stand under one name, or go on a text after one blank. */
  private @Nullable List<String> byLayout(List<Word> words) {
    List<String> cells = new ArrayList<>(Collections.nCopies(names.size(), ""));
    int column = -1;
    int end = 0;
    for (Word word : words) {
      List<Integer> over = columnsOver(word);
      boolean goesOn = padded && column >= 0 && column != n && column != k && word.start == end + 1;
      if (over.size() == 1 && over.get(0) > column) {
        column = over.get(0);
        cells.set(column, word.text);
      } else if (goesOn && (over.isEmpty() || over.equals(List.of(column)))) {
        cells.set(column, cells.get(column) + " " + word.text);
      } else {
        return null;
      }
      end = word.end;
    }
    return cells;
  }

  private List<Integer> columnsOver(Word word) {
    return IntStream.range(0, names.size())
        .filter(column -> word.isUnder(names.get(column)))
        .boxed()
        .toList();
  }

  /** Some programs pad by places and some by letters; the count that fits the header is theirs. */
  private List<Word> words(String row) {
    List<Word> byPlaces = words(row, 2);
    List<Word> byLetters = words(row, 1);
    return flushWithAName(byLetters) > flushWithAName(byPlaces) ? byLetters : byPlaces;
  }

  private long flushWithAName(List<Word> words) {
    return words.stream()
        .filter(
            word ->
                names.stream().anyMatch(name -> name.start == word.start || name.end == word.end))
        .count();
  }

  private static List<Word> words(String line, int widthOfWide) {
    List<Word> words = new ArrayList<>();
    int extraWidth = 0;
    for (MatchResult word : Separator.WORD.matcher(line).results().toList()) {
      int start = word.start() + extraWidth;
      extraWidth += (widthOfWide - 1) * (int) WIDE.matcher(word.group()).results().count();
      words.add(new Word(Separator.unquoted(word), start, word.end() + extraWidth));
    }
    return words;
  }
}
