package dev.hideseek.broker.internal;

import java.io.IOException;

/** The local broker met a fault after which Kafka would have ended its process. */
public final class BrokerDiedException extends IOException {
  BrokerDiedException(String cause) {
    super("the local broker died: " + cause);
  }
}
