package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

class RecipesTest {
  @Test
  void theJunitRecipePassesAsItIsWritten(@TempDir Path folder) throws Exception {
    Matcher recipe =
        Pattern.compile("```java\n([^`]*class (\\w+Test) [^`]*)```")
            .matcher(Files.readString(Hideseek.PROJECT.resolve("docs/recipes.md")));
    assertThat(recipe.find()).isTrue();
    URL[] jar = {Sources.toJar(folder, recipe.group(2), recipe.group(1)).toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jar, getClass().getClassLoader())) {
      Class<?> type = loader.loadClass(recipe.group(2));
      List<Method> tests =
          AnnotationSupport.findAnnotatedMethods(type, Test.class, HierarchyTraversalMode.TOP_DOWN);
      assertThat(tests).isNotEmpty();
      tests.forEach(
          test -> ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(type)));
    }
  }
}
