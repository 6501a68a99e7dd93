package dev.hideseek.cli.internal.options;

import dev.hideseek.schemas.internal.EventHeaders;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Header;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The headers that every query is sent with. */
public final class HeaderOption {
  @Option(
      names = "--header",
      paramLabel = "NAME=VALUE",
      order = 3,
      converter = NameAndValue.class,
      description = "A record header, which comes back on the result. May be repeated.")
  private List<Header> headers = new ArrayList<>();

  public List<Header> get() {
    return headers;
  }

  static final class NameAndValue implements CommandLine.ITypeConverter<Header> {
    @Override
    public Header convert(String text) {
      int equals = text.indexOf('=');
      if (equals < 1) {
        throw new CommandLine.TypeConversionException(
            "write it as NAME=VALUE, such as tenant=acme");
      }
      return EventHeaders.of(text.substring(0, equals), text.substring(equals + 1));
    }
  }
}
