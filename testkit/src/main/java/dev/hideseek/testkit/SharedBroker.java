package dev.hideseek.testkit;

/** One local broker for all the tests of a JVM, each of which makes its own topics. */
public final class SharedBroker {
  private static @Nullable LocalBroker broker;

  private SharedBroker() {}

  public static synchronized String address() throws IOException {
    if (broker == null) {
      LocalBroker started = new LocalBroker(0, null);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Utils.closeQuietly(started, "the shared broker")));
      broker = started;
    }
    return broker.address();
  }
}
