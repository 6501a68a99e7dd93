package dev.hideseek.cluster.internal;

import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.security.spec.InvalidKeySpecException;
import java.util.Optional;
import javax.crypto.BadPaddingException;

/**
 * Explains what is wrong with a TLS key or key store. Java's own errors describe only its parser.
 */
final class KeyStoreErrors {
  private static final String CONVERT = "`openssl pkcs8 -topk8 -nocrypt`";

  private KeyStoreErrors() {}

  static Optional<String> explain(Throwable error) {
    String reason = Causes.rootMessage(error);
    boolean pemKey = hasMessage(error, "Invalid PEM keystore configs");
    if (Causes.include(error, BadPaddingException.class)) {
      return Optional.of(
          hasMessage(error, "keystore password was incorrect")
              ? "ssl.keystore.password or ssl.truststore.password is wrong"
              : "ssl.key.password is wrong");
    }
    if (reason.equals("Invalid keystore format")) {
      return Optional.of(
          "a key store or trust store is neither JKS nor PKCS#12; for PEM, set ssl.keystore.type=PEM"
              + " or ssl.truststore.type=PEM");
    }
    if (pemKey && Causes.include(error, InvalidKeySpecException.class)) {
      return Optional.of(
          reason.contains("algid parse error")
              ? "the TLS key is PKCS#1 or SEC1, and Kafka reads only PKCS#8; convert it with "
                  + CONVERT
              : "the TLS key is encrypted or damaged; set ssl.key.password, or convert it with "
                  + CONVERT);
    }
    if (pemKey && Causes.include(error, NoSuchAlgorithmException.class)) {
      return Optional.of(
          "this Java cannot decrypt the TLS key; convert it with "
              + CONVERT
              + ", and remove ssl.key.password");
    }
    if (pemKey && Causes.include(error, IOException.class)) {
      return Optional.of(
          "ssl.key.password is set, but the TLS key is not encrypted PKCS#8; remove the password,"
              + " and convert a key of another form with "
              + CONVERT);
    }
    return Optional.empty();
  }

  private static boolean hasMessage(Throwable error, String text) {
    Throwable cause = error.getCause();
    return String.valueOf(error.getMessage()).contains(text)
        || (cause != null && hasMessage(cause, text));
  }
}
