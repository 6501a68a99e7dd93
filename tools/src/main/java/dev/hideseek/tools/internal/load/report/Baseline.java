package dev.hideseek.tools.internal.load.report;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.hideseek.tools.internal.load.LoadReport;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a JSON report that runs are compared by. Reports of 0.1.0 have all of it but {@code
 * run}.
 */
public record Baseline(
    String verdict,
    @JsonSetter(nulls = Nulls.SET) @Nullable Origin run,
    String workload,
    int keys,
    long sent,
    long lost,
    long duplicates,
    long wrong,
    long targetThroughput,
    double throughput,
    LoadReport.Latency latencyMillis,
    List<LoadReport.Percentile> percentiles) {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  public record Origin(String startedAt, String version) {}

  /** Returns null if the bytes are not a load report. */
  public static @Nullable Baseline read(InputStream json) throws IOException {
    try {
      return JSON.readValue(json, Baseline.class);
    } catch (JacksonException notAReport) {
      return null;
    }
  }

  static Baseline of(LoadReport report) {
    return JSON.convertValue(report, Baseline.class);
  }
}
