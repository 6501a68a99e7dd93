package dev.hideseek.benchmarks;

import java.nio.file.Path;
import java.util.List;

/** {@code ./hideseek solve 5 17}, launcher included, against the smallest Java program. */
final class Startup {
  private static final int RUNS = 30;

  private Startup() {}

  static void run(Targets targets) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder hello =
        new ProcessBuilder(java, "-cp", "benchmarks/target/classes", Hello.class.getName());
    ProcessBuilder solve = Contender.hideseek(List.of(), "solve", "5", "17");
    Samples ofHello = new Samples();
    Samples ofSolve = new Samples();
    millis(solve);
    for (int i = 0; i < RUNS; i++) {
      ofHello.add(millis(hello));
      ofSolve.add(millis(solve));
    }
    Table table = new Table("start-up", "ms");
    table.add("hello, world", ofHello);
    table.add("`./hideseek solve 5 17`", ofSolve);
    table.print();
    targets.atMost("`solve 5 17`: times hello, world", ofSolve.median() / ofHello.median(), 4);
  }

  private static double millis(ProcessBuilder command) throws Exception {
    long start = System.nanoTime();
    if (command.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor() != 0) {
      throw new IllegalStateException(command.command() + " failed");
    }
    return (System.nanoTime() - start) / 1e6;
  }

  public static final class Hello {
    private Hello() {}

    public static void main(String[] args) {
      System.out.println("hello, world");
    }
  }
}
