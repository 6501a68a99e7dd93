package dev.hideseek.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/** A Markdown table, ready for the docs. */
final class Table {
  private final StringBuilder text = new StringBuilder("\n");

  Table(String... header) {
    add((Object[]) header);
    text.append("|---".repeat(header.length)).append("|\n");
  }

  void add(Object... cells) {
    text.append(Stream.of(cells).map(Object::toString).collect(joining(" | ", "| ", " |\n")));
  }

  void print() {
    System.out.print(text);
  }
}
