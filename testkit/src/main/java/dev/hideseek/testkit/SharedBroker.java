package dev.hideseek.testkit;

import dev.hideseek.broker.internal.LocalBroker;
import java.io.IOException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One local broker for all the tests of a JVM, each of which makes its own topics. */
public final class SharedBroker {
  private static @Nullable LocalBroker broker;

  private SharedBroker() {}

  public static synchronized String address() throws IOException {
    if (broker == null) {
      LocalBroker started = new LocalBroker(0, null);
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> Utils.closeQuietly(started, "the shared broker")));
      broker = started;
    }
    return broker.address();
  }
}
