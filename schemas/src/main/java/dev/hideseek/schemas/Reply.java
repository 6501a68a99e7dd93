package dev.hideseek.schemas;

import org.jspecify.annotations.Nullable;

/**
 * Any record of a reply topic or the results topic, with nothing left out.
 *
 * @param ways the count of a {@link Variant#COUNT_WAYS} result, and null for all others
 */
public record Reply(Outcome outcome, @Nullable Integer ways) {}
