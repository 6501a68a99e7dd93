package dev.hideseek.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  @ParameterizedTest
  @CsvSource({
    "isolation.level,read_uncommitted",
    "enable.auto.commit,true",
    "acks,1",
    "enable.idempotence,false",
    "auto.offset.reset,latest",
    "retries,0",
    "transactional.id,mine",
    "partitioner.class,a.B",
    "partitioner.ignore.keys,true"
  })
  void aPropertyThatVoidsAGuaranteeIsRefusedByName(String name, String value) {
    assertThatThrownBy(() -> new Connection(Map.of(name, value), TIMEOUT))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(name + " is refused");
  }

  @Test
  void aShortRequestTimeoutDoesNotShortenTheWaitForKafka() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      Map<String, Object> properties =
          Map.of(
              "bootstrap.servers", "localhost:" + silent.getLocalPort(), "request.timeout.ms", 50);
      Duration timeout = Duration.ofSeconds(3);
      try (Cluster cluster = new Cluster(new Connection(properties, timeout))) {
        long start = System.nanoTime();
        assertThatThrownBy(cluster::id).hasMessageContaining("did not answer in time");
        assertThat(Duration.ofNanos(System.nanoTime() - start))
            .isGreaterThan(timeout.minusMillis(100));
      }
    }
  }

  @Test
  void aNullPropertyIsNamed() {
    assertThatThrownBy(
            () -> new Connection(Collections.singletonMap("ssl.key.password", null), TIMEOUT))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("ssl.key.password is null");
  }

  @Test
  void usersBeatOurDefaultsAndMayRestateWhatIsFixed() {
    Connection connection =
        new Connection(Map.of("acks", "-1", "linger.ms", "7", "client.id", "theirs"), TIMEOUT);
    assertThat(
            connection
                .clients()
                .producerConfig(Map.of("linger.ms", 1), Map.of("client.id", "ours")))
        .containsEntry("acks", "all")
        .containsEntry("linger.ms", "7")
        .containsEntry("client.id", "ours");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.B required username=u password=hunter2 hunter3;",
        "a.B hunter2;",
        "hunter2",
        "a.B required password=\"hunter2\""
      })
  void aBrokenLoginIsReportedWithoutItsSecret(String login) {
    Connection connection =
        new Connection(
            Map.of(
                "bootstrap.servers",
                "127.0.0.1:1",
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                login),
            TIMEOUT);
    assertThatThrownBy(connection.clients()::reader)
        .isInstanceOf(ConfigException.class)
        .hasNoCause()
        .hasMessageNotContaining("hunter");
  }

  @ParameterizedTest
  @CsvSource({
    "sasl.client.callback.handler.class,com.example.Absent",
    "interceptor.classes,com.example.Absent",
    "sasl.jaas.config,com.example.Absent required;",
    "config.providers.secrets.class,com.example.Absent"
  })
  void aMissingClassIsNamedWithWhereItsJarGoes(String name, String value) {
    Map<String, String> properties =
        new HashMap<>(
            Map.of(
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                PlainLoginModule.class.getName() + " required username=u password=p;",
                "config.providers",
                "secrets",
                "client.id",
                "${secrets:id}"));
    properties.put(name, value);
    assertThatThrownBy(() -> makeClient(properties))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("com.example.Absent", "CLASSPATH=");
  }

  @Test
  void aConfigProvidersValuesAreUsedCheckedAndHidden(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("values"), "number=1234\nacks=1\nword=hunter2");
    BiFunction<String, String, Map<String, String>> provided =
        (name, key) ->
            Map.of(
                "config.providers",
                "file",
                "config.providers.file.class",
                FileConfigProvider.class.getName(),
                name,
                "${file:" + file + ":" + key + "}");
    assertThat(
            new Connection(provided.apply("linger.ms", "number"), TIMEOUT).number("linger.ms", 0))
        .isEqualTo(1234);
    assertThatThrownBy(() -> makeClient(provided.apply("acks", "acks")))
        .hasMessageContaining("acks is refused");
    makeClient(provided.apply("retries", "number"));
    for (String name : List.of("max.poll.records", "fetch.min.bytes", "security.protocol")) {
      assertThatThrownBy(() -> makeClient(provided.apply(name, "word")))
          .hasMessageContaining(name)
          .hasMessageNotContaining("hunter2")
          .hasNoCause();
    }
  }

  private static void makeClient(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put("bootstrap.servers", "127.0.0.1:1");
    new Connection(all, TIMEOUT).clients().reader().close();
  }
}
