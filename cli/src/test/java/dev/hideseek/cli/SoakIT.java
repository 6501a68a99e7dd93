package dev.hideseek.cli;

import dev.hideseek.testkit.BrokerProcesses;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The long run. {@link BrokerFaultsIT} has the short one. */
@EnabledIfSystemProperty(
    named = "soak",
    matches = "\\d+",
    disabledReason = "takes long; give a seed with -Dsoak=1")
class SoakIT {
  @Test
  void everyGuaranteeHoldsThroughRandomFaults(@TempDir Path folder) throws Exception {
    Soak.Plan plan =
        new Soak.Plan(
            Long.getLong("soak"),
            List.of(System.getProperty("soak.guarantees", Soak.EXACTLY_ONCE).split(",")),
            /* processorsInAGroup= */ 3,
            Integer.getInteger("soak.faults", 250),
            Integer.getInteger("soak.queries", 10_000_000),
            Integer.getInteger("soak.rate", 10_000),
            /* outlastsTimeOuts= */ true);
    try (BrokerProcesses brokers = new BrokerProcesses(folder, 3, BrokerProcesses.SMALL_JVM);
        Soak soak = new Soak(brokers, plan)) {
      soak.assertEveryGuaranteeHolds();
    }
  }
}
