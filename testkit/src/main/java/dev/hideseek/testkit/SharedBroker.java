package dev.hideseek.testkit;

import dev.hideseek.broker.internal.KafkaNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * One local broker for all the tests of a JVM, each of which makes its own topics. The system
 * property {@code broker.jars} names a folder with the jars of another Kafka version to run.
 */
public final class SharedBroker {
  private static @Nullable SharedBroker shared;

  private final KafkaProxy proxy = new KafkaProxy();
  private final String address;
  private final AbsentBroker absent;

  private SharedBroker() throws IOException {
    Path folder = Files.createTempDirectory("hideseek-test");
    List<Integer> ports = FreePorts.find(3);
    Properties settings = KafkaNode.settings(folder.resolve("data"), ports.get(0), ports.get(1));
    // A test may ask for short time-outs, and the broker then enforces them promptly.
    settings.put("group.min.session.timeout.ms", "500");
    settings.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "250");
    // Retention would otherwise delete a test's records with old timestamps at a random moment.
    settings.put("log.initial.task.delay.ms", Long.toString(Duration.ofDays(1).toMillis()));
    proxy.addBroker(settings, ports.get(2));
    String jars = System.getProperty("broker.jars");
    AutoCloseable node =
        jars == null ? new KafkaNode(settings) : OtherKafka.start(Path.of(jars), settings, folder);
    address = KafkaNode.LOOPBACK + ":" + ports.get(0);
    absent = new AbsentBroker(address, List.of(ports.get(1)));
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    Utils.closeAllQuietly(
                        new AtomicReference<>(),
                        "the shared broker",
                        node,
                        () -> Utils.delete(folder.toFile()))));
  }

  public static String address() throws IOException {
    return get().address;
  }

  public static AbsentBroker absent() throws IOException {
    return get().absent;
  }

  static KafkaProxy proxy() throws IOException {
    return get().proxy;
  }

  private static synchronized SharedBroker get() throws IOException {
    if (shared == null) {
      shared = new SharedBroker();
    }
    return shared;
  }
}
