package dev.hideseek.cli.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportFileTest {
  @Test
  void aNameCannotSteerATerminalAndReadsBackAsItWas(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("status.json");
    String owner = "a\u001b[2J\u009b\u007f\u202e수빈";
    new ReportFile(file).writeJson(Map.of("owner", owner));
    assertThat(file).content(UTF_8).matches("[\n -~수빈]+");
    assertThat(new ObjectMapper().readTree(file.toFile()).get("owner").asText()).isEqualTo(owner);
  }
}
