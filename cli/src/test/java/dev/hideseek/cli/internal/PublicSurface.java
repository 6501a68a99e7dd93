package dev.hideseek.cli.internal;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Describes a class by the facts that a compiled program relies on, one a line. Where adding to a
 * list would break such a program, the whole list is one fact.
 */
final class PublicSurface {
  private PublicSurface() {}

  /** Prints the description of the named classes, to be kept at a release. */
  public static void main(String[] classNames) throws ClassNotFoundException {
    for (String name : classNames) {
      Class<?> type = Class.forName(name);
      if (Modifier.isPublic(type.getModifiers())) {
        of(type).forEach(System.out::println);
      }
    }
  }

  static List<String> of(Class<?> type) {
    Set<String> facts = new TreeSet<>();
    facts.add("is " + type.toGenericString().replace("sealed ", "").replace(type.getName(), "_"));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()),
            Arrays.stream(type.getGenericInterfaces()))
        .forEach(parent -> facts.add("is a " + parent.getTypeName()));
    if (type.isRecord()) {
      facts.add(
          "has the components "
              + Arrays.stream(type.getRecordComponents())
                  .map(part -> part.getGenericType().getTypeName() + " " + part.getName())
                  .toList());
    }
    if (type.isSealed()) {
      facts.add(
          "has the cases "
              + sorted(Arrays.stream(type.getPermittedSubclasses()).map(Type::getTypeName)));
    } else if (Modifier.isAbstract(type.getModifiers())) {
      facts.add(
          "lets others implement "
              + sorted(
                  Arrays.stream(type.getMethods())
                      .filter(method -> Modifier.isAbstract(method.getModifiers()))
                      .map(Method::toGenericString)));
    }
    Stream.of(
            visible(type.getDeclaredConstructors()).map(Constructor::toGenericString),
            visible(type.getDeclaredMethods()).map(Method::toGenericString),
            visible(type.getDeclaredFields()).map(Field::toGenericString))
        .flatMap(members -> members)
        .forEach(member -> facts.add("has " + withoutDetails(member, type)));
    return facts.stream().map(fact -> type.getName() + " " + fact).toList();
  }

  private static <T extends Member> Stream<T> visible(T[] members) {
    return Arrays.stream(members)
        .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
        .filter(member -> !member.isSynthetic());
  }

  /** Leaves out the modifiers that make no difference to a caller. */
  private static String withoutDetails(String member, Class<?> owner) {
    return member.replaceAll("\\b(final|synchronized) ", "").replace(owner.getName() + ".", "");
  }

  private static List<String> sorted(Stream<String> names) {
    return names.sorted().toList();
  }
}
