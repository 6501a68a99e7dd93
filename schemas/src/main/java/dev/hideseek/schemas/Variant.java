package dev.hideseek.schemas;

/** The rules of a search, which differ in what a teleport costs. */
public enum Variant {
  /** Every move takes a second. */
  STANDARD("standard", 1),
  /** A teleport takes no time. */
  FREE_TELEPORT("free-teleport", 0);

  private final String label;
  private final int teleportSeconds;

  Variant(String label, int teleportSeconds) {
    this.label = label;
    this.teleportSeconds = teleportSeconds;
  }

  /** Returns the name that events use. */
  public String label() {
    return label;
  }

  /** Returns the time that one teleport takes. */
  public int teleportSeconds() {
    return teleportSeconds;
  }
}
