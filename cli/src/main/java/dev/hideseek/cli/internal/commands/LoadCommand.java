package dev.hideseek.cli.internal.commands;

import static java.util.Objects.requireNonNullElse;

import dev.hideseek.cli.internal.io.ReportFile;
import dev.hideseek.cli.internal.options.BaseCommand;
import dev.hideseek.cli.internal.options.KafkaOptions;
import dev.hideseek.cli.internal.options.Ranges;
import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.cli.internal.service.LocalPipeline;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.producer.HideseekClient;
import dev.hideseek.schemas.Query;
import dev.hideseek.tools.internal.load.HtmlReport;
import dev.hideseek.tools.internal.load.LoadPlan;
import dev.hideseek.tools.internal.load.LoadReport;
import dev.hideseek.tools.internal.load.LoadTest;
import dev.hideseek.tools.internal.load.MaxRateSearch;
import dev.hideseek.tools.internal.load.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hideseek load}. */
@Command(
    name = "load",
    header = "Run a load test that checks every answer.",
    footer = {
      "  hideseek load --local --throughput 5000 --duration 20s --html report.html",
      "  hideseek load --find-max --max-p99 200ms --duration 15s"
    })
public final class LoadCommand extends BaseCommand {
  @Option(
      names = "--throughput",
      paramLabel = "RATE",
      order = 1,
      description = "Queries a second; -1 is no limit. Default: 1000.")
  private int throughput = 1000;

  @Option(
      names = "--duration",
      paramLabel = "DURATION",
      order = 2,
      description = "How long to send. Default: 30s.")
  private @Nullable Duration duration;

  @Option(
      names = "--num-records",
      paramLabel = "COUNT",
      order = 3,
      description = "How many to send, in place of --duration.")
  private @Nullable Integer records;

  @Option(
      names = "--warmup",
      paramLabel = "DURATION",
      order = 4,
      description = "The first part of the run, which is checked but not timed. Default: 5s.")
  private Duration warmup = Duration.ofSeconds(5);

  @Option(
      names = "--workload",
      paramLabel = "NAME",
      order = 5,
      description = "short (default), compact or long.")
  private Workload workload = Workload.SHORT;

  @Option(
      names = "--keys",
      paramLabel = "COUNT",
      order = 6,
      description = "How many distinct keys. Default: none.")
  private int keys;

  @Option(
      names = "--seed",
      paramLabel = "NUMBER",
      order = 7,
      description = "The same seed sends the same queries. Default: 1.")
  private long seed = 1;

  @Option(
      names = "--max-p99",
      paramLabel = "DURATION",
      order = 8,
      description = "Fail if the 99th percentile of latency is higher.")
  private @Nullable Duration maxP99;

  @Option(
      names = "--find-max",
      order = 9,
      description = "Search, from --throughput on, for the highest rate that holds --max-p99.")
  private boolean findMax;

  @Option(
      names = "--local",
      order = 10,
      description = "Start a throw-away broker and processor, and test those.")
  private boolean local;

  @Option(
      names = "--json",
      paramLabel = "FILE",
      order = 11,
      description = "Write the report as JSON.")
  private @Nullable Path json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      order = 12,
      description = "Write the report as a page that opens offline.")
  private @Nullable Path html;

  @Mixin private KafkaOptions kafka;

  @Override
  protected int run() throws Exception {
    LoadPlan plan = plan();
    ReportFile jsonFile = new ReportFile(json);
    ReportFile htmlFile = new ReportFile(html);
    Connection connection = local ? startLocal() : kafka.connection();
    LongFunction<LoadReport> runAt =
        rate -> {
          LoadReport report =
              new LoadTest(connection, kafka.topics(), plan.atThroughput(rate), LoadSummary::print)
                  .run();
          LoadSummary.print(report);
          return report;
        };
    LoadReport report = findMax ? MaxRateSearch.find(throughput, runAt) : runAt.apply(throughput);
    if (findMax) {
      LoadSummary.printSearch(report);
    }
    jsonFile.writeJson(report);
    htmlFile.write(HtmlReport.render(report));
    return switch (report.verdict()) {
      case LoadReport.PASS -> Exit.DONE;
      case LoadReport.FAULT -> Exit.FAULT_FOUND;
      default -> Exit.TOO_SLOW;
    };
  }

  private LoadPlan plan() {
    if (throughput < 1 && throughput != LoadPlan.NO_LIMIT) {
      throw CommandFailure.usage(
          "--throughput is " + throughput + "; it must be 1 or more, or -1 for no limit");
    }
    if (duration != null && (records != null || duration.isZero())) {
      throw CommandFailure.usage(
          records != null
              ? "give --duration or --num-records, not both"
              : "--duration must be more than 0");
    }
    if (findMax && (maxP99 == null || throughput == LoadPlan.NO_LIMIT)) {
      throw CommandFailure.usage(
          "--find-max needs --max-p99, and a --throughput other than -1 to start from");
    }
    return new LoadPlan(
        workload,
        throughput,
        requireNonNullElse(duration, Duration.ofSeconds(30)),
        records == null ? null : Ranges.within("--num-records", records, 1, Integer.MAX_VALUE),
        warmup,
        Ranges.within("--keys", keys, 0, Integer.MAX_VALUE),
        seed,
        maxP99);
  }

  private Connection startLocal() throws Exception {
    LocalPipeline pipeline =
        new LocalPipeline(kafka.topics(), 4, kafka.timeout(), processor -> processor.threads(1));
    // A first answer shows that the processor is up, so its start is not measured.
    try (HideseekClient client = pipeline.client()) {
      client.ask(Query.of(5, 17)).get();
    }
    return pipeline.connection();
  }
}
