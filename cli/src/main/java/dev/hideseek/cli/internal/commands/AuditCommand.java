package dev.hideseek.cli.internal.commands;

import dev.hideseek.cli.internal.io.Progress;
import dev.hideseek.cli.internal.io.ReportFile;
import dev.hideseek.cli.internal.options.BaseCommand;
import dev.hideseek.cli.internal.options.GroupOption;
import dev.hideseek.cli.internal.options.KafkaOptions;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.tools.internal.audit.Audit;
import dev.hideseek.tools.internal.audit.AuditReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hideseek audit}. */
@Command(
    name = "audit",
    header = "Read the three topics and report missing, duplicate and wrong outcomes.",
    footer = "  hideseek audit --json audit.json")
public final class AuditCommand extends BaseCommand {
  @Option(
      names = "--json",
      paramLabel = "FILE",
      order = 1,
      description = "Write the report as JSON.")
  private @Nullable Path json;

  @Mixin private KafkaOptions kafka;
  @Mixin private GroupOption group;

  @Override
  protected int run() throws IOException {
    ReportFile jsonFile = new ReportFile(json);
    Connection connection = kafka.connection();
    AuditReport report;
    try (Progress progress = new Progress("Records", false)) {
      report = new Audit(connection, kafka.topics(), group.get(connection)).run(progress::update);
    } catch (KafkaException e) {
      throw connection.explain(e);
    }
    Terminal.note(
        String.format(
            Locale.ROOT,
            "Queries %,d: results %,d, dead letters %,d, pending %,d",
            report.queries(),
            report.results(),
            report.deadLetters(),
            report.pending()));
    if (report.expired() + report.orphans() > 0) {
      Terminal.note(
          String.format(
              Locale.ROOT,
              "Removed by retention: the outcomes of %,d queries, the queries of %,d outcomes",
              report.expired(),
              report.orphans()));
    }
    if (report.pending() > 0 && report.pending() == report.queries()) {
      Terminal.note(
          "Every query is pending; is " + group.get(connection) + " the processor's --group?");
    }
    Terminal.note(
        String.format(
            Locale.ROOT,
            "Missing %,d, duplicates %,d, wrong %,d",
            report.missing(),
            report.duplicates(),
            report.wrong()));
    report.offenders().forEach(offender -> Terminal.note("  " + offender));
    jsonFile.writeJson(report);
    return report.foundFaults() ? Exit.FAULT_FOUND : Exit.DONE;
  }
}
