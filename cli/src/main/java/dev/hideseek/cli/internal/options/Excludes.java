package dev.hideseek.cli.internal.options;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the flags that cannot go with this one. It holds both ways, so one of a pair states it.
 * Giving both is refused, and giving one sets the other's environment variable aside.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
public @interface Excludes {
  String[] value();
}
