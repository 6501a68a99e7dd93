package dev.hideseek.tools.internal.audit;

import java.util.List;

/**
 * What an audit found.
 *
 * @param pending queries past the group's committed offset
 * @param expired queries whose outcome retention may have removed
 * @param orphans outcomes whose query retention has removed
 * @param offenders the first few faults, in words
 */
public record AuditReport(
    long queries,
    long results,
    long deadLetters,
    long pending,
    long missing,
    long duplicates,
    long wrong,
    long expired,
    long orphans,
    List<String> offenders) {
  public boolean foundFaults() {
    return missing + duplicates + wrong > 0;
  }
}
