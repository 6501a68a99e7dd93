package dev.hideseek.tools.internal;

/** Hears how many offsets are passed, of how many. */
public interface Progress {
  void update(long done, long total);
}
