package dev.hideseek.cli.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.hideseek.cli.internal.io.JsonLines;
import dev.hideseek.cli.internal.options.BaseCommand;
import dev.hideseek.cli.internal.options.GroupOption;
import dev.hideseek.cli.internal.options.KafkaOptions;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.cli.internal.process.StandardOutput;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.TopicFacts;
import dev.hideseek.schemas.internal.DeadLetter;
import dev.hideseek.schemas.internal.Text;
import dev.hideseek.tools.internal.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code hideseek dead-letters list}. */
@Command(
    name = "list",
    header = "Show the dead letters.",
    footer = "  hideseek dead-letters list --output json")
final class ListCommand extends BaseCommand {
  private static final int SHOWN_CHARACTERS = 200;

  private enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = "--output",
      paramLabel = "FORMAT",
      order = 1,
      description = "text (default), or json, which has keys and values in full.")
  private Format format = Format.TEXT;

  @Mixin private KafkaOptions kafka;

  /** Taken, though not needed, so that one set of flags serves both dead-letter commands. */
  @Mixin GroupOption group;

  @Override
  protected int run() throws IOException {
    Connection connection = kafka.connection();
    long count = 0;
    try (Cluster cluster = new Cluster(connection);
        JsonGenerator out = JsonLines.open(StandardOutput.open())) {
      TopicFacts topic = cluster.topic(kafka.topics().deadLetters());
      try (RangeReader reader =
          new RangeReader(connection, cluster.starts(topic), cluster.stableEnds(topic))) {
        while (reader.hasMore()) {
          for (ConsumerRecord<byte[], ByteBuffer> record : reader.poll()) {
            print(record, out);
            count++;
          }
        }
      }
    } catch (KafkaException e) {
      throw connection.explain(e);
    }
    Terminal.note(Terminal.count(count, "dead letter", "dead letters"));
    return Exit.DONE;
  }

  private void print(ConsumerRecord<byte[], ByteBuffer> record, JsonGenerator out)
      throws IOException {
    DeadLetter letter = DeadLetter.of(record);
    byte[] value = record.value() == null ? null : Utils.toArray(record.value());
    if (format == Format.TEXT) {
      out.writeRaw(
          Text.escape(
                  letter.topic()
                      + "-"
                      + letter.partition()
                      + " offset "
                      + letter.offset()
                      + "  "
                      + letter.code()
                      + ": "
                      + letter.message())
              + "\n"
              + shown("key:  ", record.key())
              + shown("value:", value)
              + (letter.isCut() ? "  cut down from " + letter.originalBytes() + " bytes\n" : ""));
      return;
    }
    out.writeStartObject();
    out.writeObjectFieldStart("error");
    out.writeStringField("code", letter.code());
    out.writeStringField("message", letter.message());
    out.writeEndObject();
    out.writeObjectFieldStart("source");
    out.writeStringField("topic", letter.topic());
    out.writeNumberField("partition", letter.partition());
    out.writeNumberField("offset", letter.offset());
    out.writeEndObject();
    if (letter.isCut()) {
      out.writeNumberField("truncated", letter.originalBytes());
    }
    write("key", record.key(), out);
    write("value", value, out);
    out.writeEndObject();
    out.writeRaw('\n');
  }

  private static String shown(String label, byte @Nullable [] bytes) {
    return bytes == null
        ? ""
        : "  " + label + " " + Text.excerpt(new String(bytes, UTF_8), SHOWN_CHARACTERS) + "\n";
  }

  private static void write(String name, byte @Nullable [] bytes, JsonGenerator out)
      throws IOException {
    if (bytes != null) {
      try {
        out.writeStringField(name, UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
      } catch (CharacterCodingException notText) {
        out.writeBinaryField(name + "Base64", bytes);
      }
    }
  }
}
