package dev.hideseek.cli.internal.options;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertiesFileTest {
  @ParameterizedTest
  @CsvSource({"UTF-8,false", "UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "ISO-8859-1,false"})
  void whatEditorsSaveIsRead(String encoding, boolean marked, @TempDir Path folder)
      throws IOException {
    for (Map<String, String> saved :
        List.of(Map.of("password", "café"), Map.of("password", "Größe 1"))) {
      String text = (marked ? "\ufeff" : "") + "# A comment\r\npassword=" + saved.get("password");
      Path file = Files.write(folder.resolve("client.properties"), text.getBytes(encoding));
      assertThat(PropertiesFile.read(file)).isEqualTo(saved);
    }
  }
}
