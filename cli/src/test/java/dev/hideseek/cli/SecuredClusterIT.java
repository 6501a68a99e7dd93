package dev.hideseek.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hideseek.broker.internal.KafkaNode;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.PipelineTopics;
import dev.hideseek.cluster.internal.diagnosis.Diagnosis;
import dev.hideseek.schemas.Topics;
import dev.hideseek.schemas.internal.EventHeaders;
import dev.hideseek.testkit.ChildProcess;
import dev.hideseek.testkit.KafkaUser;
import dev.hideseek.testkit.Pipeline;
import dev.hideseek.testkit.PipelineFixture;
import dev.hideseek.testkit.Wait;
import java.io.IOException;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.Callable;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real broker with SASL, TLS and ACLs. The user gets exactly the ACLs that the docs list. */
class SecuredClusterIT {
  private static final String PASSWORD = "pw-4711-secret";
  private static final KafkaUser USER = new KafkaUser("app", PASSWORD);

  private static final String VAULT_LOGIN =
      """
      import javax.security.auth.callback.*;
      import org.apache.kafka.common.security.authenticator.SaslClientCallbackHandler;

      public class VaultLogin extends SaslClientCallbackHandler {
        public void handle(Callback[] callbacks) {
          for (Callback callback : callbacks) {
            if (callback instanceof NameCallback name) name.setName("app");
            if (callback instanceof PasswordCallback secret) secret.setPassword("PASSWORD".toCharArray());
          }
        }
      }
      """;

  @TempDir static Path folder;
  private static KafkaNode broker;
  private static int openPort;
  private static int securePort;

  private Pipeline pipeline;
  private Topics topics;

  @BeforeAll
  static void startBroker() throws Exception {
    Path keys = folder.resolve("keys.p12");
    Hideseek.makeKeyStore(keys, PASSWORD);
    openPort = KafkaNode.freePort();
    securePort = KafkaNode.freePort();
    Properties settings =
        KafkaNode.settings(folder.resolve("data"), openPort, KafkaNode.freePort());
    settings.put("listeners", settings.get("listeners") + ",SASL_SSL://127.0.0.1:" + securePort);
    settings.put(
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL");
    USER.addToBroker(settings, "sasl_ssl");
    settings.put("ssl.keystore.location", keys.toString());
    settings.put("ssl.keystore.password", PASSWORD);
    broker = new KafkaNode(settings);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @BeforeEach
  void createTopics() {
    pipeline = new Pipeline("127.0.0.1:" + openPort, 1);
    topics = pipeline.topics();
  }

  @AfterEach
  void closePipeline() {
    pipeline.close();
  }

  @Test
  void everyCommandWorksWithTheLeastAclsAndLogsNoSecret() throws Exception {
    USER.allowServe(pipeline, /* exactlyOnce= */ true);
    List<String> flags = flags(PASSWORD);
    List<String> group = List.of("--group", pipeline.group());
    try (ChildProcess serve = new Hideseek("serve", flags, group, "--log-level", "debug").start()) {
      allow(ResourceType.TOPIC, topics.queries(), AclOperation.WRITE);
      allow(ResourceType.TOPIC, topics.results(), AclOperation.READ);
      allow(ResourceType.TOPIC, topics.deadLetters(), AclOperation.READ);
      allow(ResourceType.GROUP, pipeline.group() + "-replay", AclOperation.READ);
      pipeline.send("bad");
      // In this JVM the broker's own log would be mixed in.
      Hideseek.Ended ask =
          new Hideseek("ask", 5, 17, flags, "--log-level", "debug").withInput("").expect(0);
      assertThat(ask.out()).isEqualTo("4\n5 4 8 16 17\n");
      new Hideseek("send", "-", flags).inThisJvm("1 2").expect(0);
      Hideseek.run("load", "--num-records", 10, "--throughput", -1, flags).expect(0);
      Hideseek.run("audit", flags, group).expect(0);
      assertThat(Hideseek.run("status", flags, group).expect(0).out()).contains("1 member");
      assertThat(Hideseek.run("dead-letters", "list", flags).expect(0).out()).contains("malformed");
      assertThat(Hideseek.run("dead-letters", "replay", flags, group).expect(0).err())
          .contains("1 still invalid");
      assertThat(serve.err() + ask.err())
          .contains("sasl.jaas.config = [hidden]")
          .doesNotContain(PASSWORD);
    }
  }

  @Test
  void aLoginPlugInComesFromTheClassPathAndItsSettingsFromAProvider() throws Exception {
    allow(ResourceType.TOPIC, topics.queries(), AclOperation.WRITE);
    Path jar = Sources.toJar(folder, "VaultLogin", VAULT_LOGIN.replace("PASSWORD", PASSWORD));
    List<String> flags = flags("not-the-password");
    for (String property :
        List.of(
            "sasl.client.callback.handler.class=VaultLogin",
            "config.providers=env",
            "config.providers.env.class=" + EnvVarConfigProvider.class.getName(),
            "request.timeout.ms=${env:MILLIS}",
            "ssl.truststore.password=${env:TRUST}")) {
      flags.addAll(List.of("--command-property", property));
    }
    Hideseek send = new Hideseek("send", "-", flags).env("MILLIS", 20_000).env("TRUST", PASSWORD);
    assertThat(send.env("CLASSPATH", "").withInput("5 17").expect(2).err())
        .contains("VaultLogin", "CLASSPATH=")
        .hasLineCount(1);
    assertThat(
            send.env("CLASSPATH", jar)
                .env("HIDESEEK_LOG_LEVEL", "debug")
                .withInput("5 17")
                .expect(0)
                .err())
        .contains("request.timeout.ms = 20000")
        .doesNotContain(PASSWORD, "know no property");
    assertThat(pipeline.read(topics.queries())).hasSize(1);
  }

  @Test
  void aWrongPasswordIsOneLine() throws Exception {
    assertThat(Hideseek.run("serve", flags("wrong-4711")).expect(3).err())
        .contains("refuses the login")
        .doesNotContain("4711")
        .hasLineCount(1);
  }

  @Test
  void anUntrustedCertificateIsNotTakenForAWrongLogin() throws Exception {
    List<String> flags = flags(PASSWORD);
    Path file = Path.of(flags.get(1));
    Files.write(
        file, Files.readAllLines(file).stream().filter(line -> !line.startsWith("ssl.")).toList());
    assertThat(Hideseek.run("status", flags).expect(3).err())
        .contains("over TLS", "ssl.truststore")
        .doesNotContain("login")
        .hasLineCount(1);
  }

  @Test
  void eachMissingAclIsOneLine() throws Exception {
    Callable<String> serve =
        () ->
            Hideseek.run(
                    "serve", flags(PASSWORD), "--group", pipeline.group(), "--log-level", "warn")
                .expect(3)
                .err();
    assertThat(serve.call())
        .contains("denies access to the topic " + topics.queries())
        .hasLineCount(1);
    USER.allowServeTopics(pipeline);
    assertThat(serve.call())
        .contains("an ACL is missing")
        .containsIgnoringCase("group")
        .hasLineCount(1);
    allow(ResourceType.GROUP, pipeline.group(), AclOperation.READ);
    assertThat(serve.call())
        .contains(
            "an ACL is missing", "transactional ids with the prefix " + pipeline.group() + "-")
        .hasLineCount(1);
    assertThat(Hideseek.run("ask", 5, 17, flags(PASSWORD)).expect(3).err())
        .contains("denies access to the topic")
        .hasLineCount(1);
    allow(ResourceType.TOPIC, topics.queries(), AclOperation.WRITE);
    assertThat(
            Hideseek.run("dead-letters", "replay", flags(PASSWORD), "--group", pipeline.group())
                .expect(3)
                .err())
        .contains("Write on the transactional id " + pipeline.group() + "-replay")
        .hasLineCount(1);
  }

  @Test
  void hiddenLimitsAreLearnedAndForbiddenOrRefusedRepliesAreSkipped() throws Exception {
    USER.allowServe(pipeline, /* exactlyOnce= */ true);
    pipeline.configure(topics.results(), "max.message.bytes", 2_000);
    pipeline.configure(topics.deadLetters(), "max.message.bytes", 2_000);
    String forbidden = pipeline.create("forbidden", 1);
    allow(ResourceType.TOPIC, forbidden, AclOperation.DESCRIBE);
    String small = pipeline.create("small", 1);
    allow(ResourceType.TOPIC, small, AclOperation.WRITE);
    pipeline.configure(small, "max.message.bytes", 500);
    pipeline.send(Collections.nCopies(500, asking(forbidden, PipelineFixture.GOOD)));
    pipeline.send(Collections.nCopies(499, asking(small, PipelineFixture.GOOD)));
    pipeline.send(List.of(asking(small, "{\"n\":300,\"k\":0}")));
    pipeline.send(
        "{\"n\":20000,\"k\":0}",
        new BigInteger(40_000, new Random(1)).toString(32),
        PipelineFixture.GOOD);
    assertThat(
            Hideseek.run(
                    "serve",
                    "--until-drained",
                    "--reply-topics",
                    ".*",
                    flags(PASSWORD),
                    "--group",
                    pipeline.group())
                .expect(0)
                .err())
        .contains("1,001 results and 2 dead letters");
    assertThat(pipeline.deadLetters())
        .extracting(letter -> Pipeline.header(letter, "hideseek.error.code"))
        .containsExactly("undeliverable", "malformed");
    assertThat(pipeline.read(small)).hasSize(499);
  }

  @Test
  void theDiagnosisDoesNotRepeatACallThatWasDenied() throws Exception {
    USER.allowServe(pipeline, /* exactlyOnce= */ true);
    try (Cluster cluster = new Cluster(login())) {
      Diagnosis diagnosis =
          new Diagnosis(cluster, PipelineTopics.of(topics.all()), pipeline.group());
      long atFirst = denials();
      diagnosis.check();
      Wait.until("a denial", () -> denials() > atFirst);
      long afterOneLook = denials();
      diagnosis.check();
      diagnosis.check();
      assertThat(denials()).isEqualTo(afterOneLook);
    }
  }

  @Test
  void aClientThatMayOnlyWriteQueriesIsNotToldThatAnAclIsWhyItGotNoAnswer() throws Exception {
    allow(ResourceType.TOPIC, topics.queries(), AclOperation.WRITE);
    assertThat(Diagnosis.explainMissingOutput(login(), PipelineTopics.of(topics.all())))
        .startsWith("Is a processor running");
  }

  private Connection login() throws IOException {
    Properties login = new Properties();
    login.load(new StringReader(Files.readString(Path.of(flags(PASSWORD).get(1)))));
    return new Connection(login, Wait.LIMIT);
  }

  /** Reads the count of the broker, which runs in this JVM. */
  private static long denials() throws JMException {
    MBeanServer metrics = ManagementFactory.getPlatformMBeanServer();
    ObjectName errors =
        new ObjectName("kafka.network:name=ErrorsPerSec,error=*_AUTHORIZATION_FAILED,*");
    long sum = 0;
    for (ObjectName name : metrics.queryNames(errors, null)) {
      sum += (Long) metrics.getAttribute(name, "Count");
    }
    return sum;
  }

  private ProducerRecord<byte[], byte[]> asking(String replyTopic, String query) {
    ProducerRecord<byte[], byte[]> record = pipeline.query(null, query);
    record.headers().add(EventHeaders.of("kafka_replyTopic", replyTopic));
    return record;
  }

  private void allow(ResourceType type, String name, AclOperation operation) {
    USER.allow(pipeline, type, name, operation);
  }

  private List<String> flags(String password) throws IOException {
    List<String> lines =
        new ArrayList<>(new KafkaUser("app", password).clientProperties("SASL_SSL"));
    lines.add("bootstrap.servers=127.0.0.1:" + securePort);
    lines.add("ssl.truststore.location=" + folder.resolve("keys.p12"));
    lines.add("ssl.truststore.password=" + PASSWORD);
    Path file = Files.write(Files.createTempFile(folder, "client", ".properties"), lines);
    List<String> flags = new ArrayList<>(pipeline.topicFlags());
    flags.set(0, "--command-config");
    flags.set(1, file.toString());
    return flags;
  }
}
