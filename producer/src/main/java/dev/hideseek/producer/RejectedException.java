package dev.hideseek.producer;

import dev.hideseek.schemas.Rejection;

/** A query became a dead letter. Asking again helps only once the cause is fixed. */
public final class RejectedException extends RuntimeException {
  private final transient Rejection rejection;

  /** Creates the exception for a rejection. */
  public RejectedException(Rejection rejection) {
    super(rejection.code() + ": " + rejection.message());
    this.rejection = rejection;
  }

  /** Returns the dead letter's code and message, and the query's place. */
  public Rejection rejection() {
    return rejection;
  }
}
