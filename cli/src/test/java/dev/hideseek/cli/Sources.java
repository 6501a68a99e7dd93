package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Builds a user's code, which must not be on the tests' own class path. */
final class Sources {
  private Sources() {}

  /** Returns a jar in the folder that holds this one class. */
  static Path toJar(Path folder, String className, String source) throws IOException {
    Path file = Files.writeString(folder.resolve(className + ".java"), source);
    Path classes = folder.resolve(className);
    Path jar = folder.resolve(className + ".jar");
    String classPath = System.getProperty("java.class.path");
    run("javac", "-proc:none", "-cp", classPath, "-d", classes.toString(), file.toString());
    run("jar", "-cf", jar.toString(), "-C", classes.toString(), ".");
    return jar;
  }

  private static void run(String tool, String... args) {
    StringWriter messages = new StringWriter();
    PrintWriter out = new PrintWriter(messages);
    int status = ToolProvider.findFirst(tool).orElseThrow().run(out, out, args);
    assertThat(status).as("%s said: %s", tool, messages).isZero();
  }
}
