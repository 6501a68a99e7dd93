package dev.hideseek.cli.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hideseek.cli.internal.log.LogSettings.Format;
import dev.hideseek.cli.internal.log.LogSettings.Level;
import dev.hideseek.cli.internal.process.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class LogTest {
  private static final String NAME = "a\nERROR forged\u001b[2J\u009b\u202e\udb40\udc01수빈";

  private final PrintStream realErr = System.err;
  private final Properties realProperties = (Properties) System.getProperties().clone();
  private final LogSettings realSettings = LogSettings.current();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @BeforeEach
  void capture() {
    System.setErr(new PrintStream(err, true, UTF_8));
  }

  @AfterEach
  void restore() {
    System.setErr(realErr);
    System.setProperties(realProperties);
    LogSettings.use(realSettings);
  }

  @Test
  void aNameCannotForgeAnEntryOrSteerATerminal() {
    LogSettings.use(new LogSettings(Level.INFO, Format.TEXT, true));
    LoggerFactory.getLogger(LogTest.class).warn("group {}", NAME);
    assertThat(err.toString(UTF_8))
        .endsWith(" WARN group a\\nERROR forged\\u001b[2J\\u009b\\u202e\\udb40\\udc01수빈\n");
  }

  @Test
  void inJsonANameIsEscapedAndReadsBackAsItWas() throws Exception {
    LogSettings.use(new LogSettings(Level.INFO, Format.JSON, true));
    Terminal.error(NAME);
    assertThat(err.toString(UTF_8)).matches("[ -~수빈]+\n");
    assertThat(new ObjectMapper().readTree(err.toByteArray()).get("message").asText())
        .isEqualTo(NAME);
  }

  @Test
  void theSimpleLoggersPropertiesBeatTheFlagButNeverHideTheFatalLine(@TempDir Path folder) {
    Path file = folder.resolve("log");
    System.setProperty("org.slf4j.simpleLogger.logFile", file.toString());
    System.setProperty("org.slf4j.simpleLogger.log.some.plugin", "debug");
    System.setProperty("org.slf4j.simpleLogger.showDateTime", "false");
    System.setProperty("org.slf4j.simpleLogger.showShortLogName", "true");
    LogSettings.use(new LogSettings(Level.ERROR, Format.TEXT, true));
    LoggerFactory.getLogger("some.plugin.Login").debug("shown");
    LoggerFactory.getLogger("other.plugin.Login").error("hidden");
    Terminal.error("the end");
    assertThat(file).hasContent("DEBUG Login - shown\nERROR hideseek - the end\n");
    assertThat(err.toString(UTF_8)).isEqualTo("ERROR hideseek - the end\n");
  }
}
