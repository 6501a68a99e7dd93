package dev.hideseek.cluster.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      --password hunter2                              | got 'hunter2'        | got '[hidden]'
      --password=hunter2                              | got x=hunter2        | got x=[hidden]
      --x=ssl.key.password=a=b                        | got 'password=a=b'   | got 'password=[hidden]'
      --x sasl.jaas.config=a.B password=hunter2;      | 'password=hunter2;'  | 'password=[hidden]'
      --x a.private.key.passphrase=hunter2            | got hunter2          | got [hidden]
      --x a.token=hunter2                             | got hunter2          | got [hidden]
      --x a.password=o                                | Unknown option: o    | Unknown option: [hidden]
      --command-config secrets.properties --threads x | '--threads': 'x'     | '--threads': 'x'
      --command-config secrets.properties stray       | got 'stray'          | got 'stray'
      --group secret --threads x                      | '--threads': 'x'     | '--threads': 'x'
      --x a.token.endpoint.url=here                   | got 'here'           | got 'here'
      """)
  void aCommandLinesSecretsAreHiddenAndNothingElse(String line, String message, String shown) {
    assertThat(Secrets.ofCommandLine(line.split(" ", -1)).hideIn(message)).isEqualTo(shown);
  }
}
