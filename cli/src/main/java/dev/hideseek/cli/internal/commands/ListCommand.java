package dev.hideseek.cli.internal.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.hideseek.cli.internal.io.BinaryValueDecoder;
import dev.hideseek.cli.internal.io.JsonLines;
import dev.hideseek.cli.internal.options.BaseCommand;
import dev.hideseek.cli.internal.options.GroupOption;
import dev.hideseek.cli.internal.options.KafkaOptions;
import dev.hideseek.cli.internal.options.Ranges;
import dev.hideseek.cli.internal.process.CommandFailure;
import dev.hideseek.cli.internal.process.Exit;
import dev.hideseek.cli.internal.process.StandardOutput;
import dev.hideseek.cli.internal.process.Terminal;
import dev.hideseek.cluster.internal.Cluster;
import dev.hideseek.cluster.internal.Connection;
import dev.hideseek.cluster.internal.TopicMetadata;
import dev.hideseek.producer.internal.Registries;
import dev.hideseek.schemas.DeadLetter;
import dev.hideseek.schemas.ErrorCode;
import dev.hideseek.schemas.internal.Text;
import dev.hideseek.schemas.internal.Words;
import dev.hideseek.schemas.internal.registry.SchemaRegistry;
import dev.hideseek.tools.internal.RangeReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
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
    header = "Show the records of the dead-letter topic, each with its error.",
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
      description = "text (default) or json. Only json has long keys and values in full.")
  private Format format = Format.TEXT;

  @Option(
      names = "--code",
      paramLabel = "CODE",
      split = ",",
      order = 2,
      description = "Show only the records with these error codes, such as malformed,empty.")
  private List<String> codes = new ArrayList<>();

  @Option(
      names = "--max-messages",
      paramLabel = "COUNT",
      order = 3,
      description = "Stop after this many records.")
  private @Nullable Integer maxMessages;

  @Mixin private KafkaOptions kafka;

  /** This flag has no effect here. It lets a script pass the same flags to list and replay. */
  @Mixin GroupOption group;

  @Override
  protected int run() throws IOException {
    long limit =
        maxMessages == null
            ? Long.MAX_VALUE
            : Ranges.within("--max-messages", maxMessages, 1, Integer.MAX_VALUE);
    Connection connection = kafka.connection();
    BinaryValueDecoder binary =
        new BinaryValueDecoder(
            SchemaRegistry.schemasOf(Registries.of(connection), kafka.topics().queries()));
    long count = 0;
    Set<String> seenCodes = new HashSet<>();
    try (Cluster cluster = new Cluster(connection);
        JsonGenerator out = JsonLines.open(StandardOutput.open())) {
      TopicMetadata topic = cluster.topic(kafka.topics().deadLetters());
      try (RangeReader reader =
          new RangeReader(
              connection,
              RangeReader.offsetsOfOnlinePartitions(cluster, topic, OffsetSpec.earliest()),
              RangeReader.offsetsOfOnlinePartitions(cluster, topic, OffsetSpec.latest()))) {
        while (count < limit && reader.hasMore()) {
          for (ConsumerRecord<byte[], ByteBuffer> record : reader.poll()) {
            DeadLetter error = DeadLetter.of(record);
            boolean isRequested = codes.contains(error.code());
            if (isRequested) {
              seenCodes.add(error.code());
            }
            if (count < limit && (codes.isEmpty() || isRequested)) {
              BinaryValueDecoder.DecodedValue decoded = binary.decode(record.value());
              if (format == Format.TEXT) {
                out.writeRaw(asText(error, record, decoded));
              } else {
                writeJson(error, record, decoded, out);
              }
              count++;
            }
          }
        }
      }
      RangeReader.requireAllOnline(topic);
    } catch (KafkaException e) {
      throw Registries.explain(connection, e);
    }
    binary.warnIfRegistryWasNeeded();
    if (count < limit) {
      requireKnownCodes(seenCodes);
    }
    Terminal.note(Words.count(count, "dead-letter record", "dead-letter records"));
    return Exit.DONE;
  }

  /**
   * A job on the loop has codes of its own, so a code is a typing error only if no record has it.
   */
  private void requireKnownCodes(Set<String> seenCodes) {
    List<String> known = Stream.of(ErrorCode.values()).map(ErrorCode::label).toList();
    for (String code : codes) {
      if (!known.contains(code) && !seenCodes.contains(code)) {
        throw CommandFailure.usage(
            "--code is "
                + Text.quote(code)
                + ", but no record has this code. The processor's codes are "
                + String.join(", ", known));
      }
    }
  }

  private static String asText(
      DeadLetter error,
      ConsumerRecord<byte[], ByteBuffer> record,
      BinaryValueDecoder.@Nullable DecodedValue decoded) {
    String place = error.topic() + "-" + error.partition() + " offset " + error.offset();
    return Text.escape(place + "  " + error.code() + ": " + error.message())
        + "\n  time:  "
        + Instant.ofEpochMilli(record.timestamp())
        + "\n"
        + shown("key:  ", record.key())
        + (decoded == null
            ? shown("value:", Utils.toNullableArray(record.value()))
            : shown(String.format("%-6s", decoded.format() + ":"), decoded.json().getBytes(UTF_8)))
        + (error.isCut() ? "  truncated from " + error.originalBytes() + " bytes\n" : "");
  }

  private static void writeJson(
      DeadLetter error,
      ConsumerRecord<byte[], ByteBuffer> record,
      BinaryValueDecoder.@Nullable DecodedValue decoded,
      JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    out.writeObjectFieldStart("error");
    out.writeStringField("code", error.code());
    out.writeStringField("message", error.message());
    out.writeEndObject();
    out.writeObjectFieldStart("source");
    out.writeStringField("topic", error.topic());
    out.writeNumberField("partition", error.partition());
    out.writeNumberField("offset", error.offset());
    out.writeEndObject();
    out.writeNumberField("timestamp", record.timestamp());
    if (error.isCut()) {
      out.writeNumberField("truncated", error.originalBytes());
    }
    write("key", record.key(), out);
    write("value", Utils.toNullableArray(record.value()), out);
    if (decoded != null) {
      out.writeStringField("decoded", decoded.json());
    }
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
