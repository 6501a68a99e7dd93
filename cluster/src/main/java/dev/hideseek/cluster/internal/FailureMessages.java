package dev.hideseek.cluster.internal;

import dev.hideseek.cluster.ClusterException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Pattern;
import javax.security.auth.login.LoginException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Turns an exception of Kafka's client into a one-line message with the cause and no secrets. */
record FailureMessages(String address, String securityProtocol, Secrets secrets) {
  /** Kafka and JAAS usually drop the ClassNotFoundException, and leave only one of these texts. */
  private static final Pattern MISSING_CLASS =
      Pattern.compile(
          "Class \\S+ could not be found|No LoginModule found|ClassNotFoundException|Could not load config provider class");

  private static final Pattern TOKEN_REQUEST =
      Pattern.compile("Http(Jwt|AccessToken)Retriever\\.retrieve|token endpoint response");

  /** Class names to remove from a message. UnknownHostException stays, because it is the cause. */
  private static final Pattern CLASS_NAMES =
      Pattern.compile("^((org\\.apache|java\\.io)\\.[\\w.]+Exception: )*");

  /** Explains a request that failed. */
  KafkaException ofCall(Throwable error) {
    if (error instanceof ClusterException || error instanceof ConfigException) {
      return (KafkaException) error;
    }
    return new ClusterException(
        "Kafka at " + address + " " + secrets.hideIn(describe(error)), error);
  }

  /**
   * Explains a client that could not be created. The cause is dropped, since it may quote a secret.
   */
  KafkaException ofCreation(KafkaException error) {
    String reason = Causes.rootMessage(error);
    if (reason.startsWith("No resolvable bootstrap urls")) {
      return new ClusterException("Kafka at " + address + " is unreachable: unknown host", null);
    }
    if (reason.matches("Invalid (url|port) in bootstrap.servers.*")) {
      return new ConfigException(
          "the bootstrap server is "
              + address
              + "; write it as HOST:PORT, such as "
              + Connection.DEFAULT_ADDRESS);
    }
    if (isFromTokenEndpoint(error)) {
      String answer = CLASS_NAMES.matcher(reason).replaceFirst("");
      return new ClusterException(
          "the OAuth token endpoint for Kafka at "
              + address
              + " gave no token: "
              + secrets.hideIn(answer),
          null);
    }
    return ofProperties(error, secrets);
  }

  static ConfigException ofProperties(KafkaException error, Secrets secrets) {
    String reason = secrets.hideIn(Causes.rootMessage(error));
    if (Causes.include(error, ClassNotFoundException.class)
        || MISSING_CLASS.matcher(reason).find()) {
      return new ConfigException(
          "the Kafka properties need a class that is missing: "
              + reason.replaceFirst("\\.$", "")
              + "; add its jar to the class path, for the command with CLASSPATH=/path/to/plug-in.jar");
    }
    return new ConfigException(
        "the Kafka properties are not usable: "
            + (Causes.include(error, NoSuchFileException.class) ? "no such file: " : "")
            + KeyStoreErrors.explain(error)
                .map(fault -> fault + " (" + reason + ")")
                .orElse(reason));
  }

  /** JAAS keeps what a login threw only as the text of its stack trace. */
  private static boolean isFromTokenEndpoint(KafkaException error) {
    LoginException login = Causes.find(error, LoginException.class);
    return login != null && TOKEN_REQUEST.matcher(String.valueOf(login.getMessage())).find();
  }

  private String describe(Throwable error) {
    // This subclass is also thrown when it is the client that rejects the broker's certificate.
    if (Causes.include(error, SslAuthenticationException.class)) {
      return "cannot be reached over TLS; check the ssl.truststore and ssl.keystore properties: "
          + Causes.rootMessage(error);
    }
    if (Causes.include(error, AuthenticationException.class)) {
      return "refuses the login: " + Causes.rootMessage(error);
    }
    TopicAuthorizationException topic = Causes.find(error, TopicAuthorizationException.class);
    if (topic != null && !topic.unauthorizedTopics().isEmpty()) {
      return "denies access to the topic "
          + String.join(", ", topic.unauthorizedTopics())
          + "; an ACL is missing";
    }
    GroupAuthorizationException group = Causes.find(error, GroupAuthorizationException.class);
    if (group != null) {
      return "denies access to the consumer group"
          + (group.groupId() == null ? "" : " " + LogText.escape(group.groupId()))
          + ", so an ACL is missing; status and audit need Describe on the group, and a consumer needs Read";
    }

    if (Causes.include(error, AuthorizationException.class)) {
      return "denies access, so an ACL is missing: " + Causes.rootMessage(error);
    }
    TimeoutException timeout = Causes.find(error, TimeoutException.class);
    return timeout != null ? describeTimeout(timeout) : "reports: " + Causes.rootMessage(error);
  }

  /**
   * A producer retries some errors of a healthy cluster, and finally reports them as a time-out.
   */
  private String describeTimeout(TimeoutException timeout) {
    String message = String.valueOf(timeout.getMessage());
    if (Causes.include(timeout, UnknownTopicOrPartitionException.class)) {
      return "does not have the topic or partition: " + message;
    }
    if (message.startsWith("Expiring ")) {
      return "did not answer in time; check that it is running, and that the partition has a leader and enough in-sync replicas: "
          + message;
    }
    return "did not answer in time; check that it is running at that address, and that security.protocol ("
        + securityProtocol
        + ") matches its listener";
  }
}
