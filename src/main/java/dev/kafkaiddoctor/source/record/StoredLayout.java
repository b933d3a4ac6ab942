package dev.kafkaiddoctor.source.record;

import static dev.kafkaiddoctor.source.record.StoredState.each;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.kafkaiddoctor.model.ClusterMetadata.Broker;
import dev.kafkaiddoctor.model.ClusterMetadata.Leadership;
import dev.kafkaiddoctor.model.ClusterMetadata.Topic;
import dev.kafkaiddoctor.source.JsonBinding;
import dev.kafkaiddoctor.source.record.StoredMetadata.Assigned;
import dev.kafkaiddoctor.source.record.StoredMetadata.Led;
import dev.kafkaiddoctor.source.record.StoredMetadata.Registered;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * A cluster's topics and brokers. Every node's record repeats them, so a large cluster's are stored
 * packed, a line each. Lines that are equal are parsed once and held once.
 */
record StoredLayout(Map<String, Assigned> topics, Map<Integer, Registered> brokers) {
  static final StoredLayout EMPTY = new StoredLayout(Map.of(), Map.of());
  private static final int MOST_PLAIN_PARTITIONS = 1000;
  private static final Map<String, Read> LINES = new ConcurrentHashMap<>();

  /** After a power cut, most nodes have the same. */
  private static volatile Map.Entry<String, Read> latest = Map.entry("", EMPTY.read());

  record Read(Map<String, Topic> topics, Map<Integer, Broker> brokers) {}

  /** One topic or one broker. The rows stand in for that topic's replicas and states. */
  private record Line(StoredLayout layout, List<Row> rows) {
    static Line of(String name, Assigned topic) {
      List<Row> rows = new ArrayList<>();
      topic
          .replicas()
          .forEach(
              (number, ids) ->
                  rows.add(Row.of(number, ids, Optional.ofNullable(topic.states().get(number)))));
      return new Line(
          new StoredLayout(Map.of(name, topic.with(Map.of(), Map.of())), Map.of()), rows);
    }

    Read read() {
      Map<Integer, List<Integer>> replicas = new HashMap<>();
      Map<Integer, Led> states = new HashMap<>();
      for (Row row : rows) {
        replicas.put(row.number, row.replicas);
        row.state().ifPresent(state -> states.put(row.number, state));
      }
      return new StoredLayout(
              each(layout.topics, topic -> topic.with(replicas, states)), layout.brokers)
          .read();
    }
  }

  /** One partition. Where it has only an epoch, all replicas are in sync and the first leads. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  private record Row(
      int number, List<Integer> replicas, Optional<Integer> epoch, Optional<Led> other) {
    static Row of(int number, List<Integer> replicas, Optional<Led> state) {
      Row usual = new Row(number, replicas, state.map(Led::epoch), Optional.empty());
      return !replicas.isEmpty() && usual.state().equals(state)
          ? usual
          : new Row(number, replicas, Optional.empty(), state);
    }

    Optional<Led> state() {
      return other.or(
          () ->
              epoch
                  .filter(any -> !replicas.isEmpty())
                  .map(known -> Led.of(new Leadership(replicas.get(0), known, replicas))));
    }
  }

  boolean isWorthPacking() {
    return topics.values().stream().mapToInt(topic -> topic.replicas().size()).sum()
        > MOST_PLAIN_PARTITIONS;
  }

  Read read() {
    return new Read(each(topics, Assigned::read), each(brokers, Registered::read));
  }

  String pack() {
    byte[] lines =
        Stream.concat(
                topics.entrySet().stream().map(topic -> Line.of(topic.getKey(), topic.getValue())),
                brokers.entrySet().stream()
                    .map(
                        broker ->
                            new Line(new StoredLayout(Map.of(), Map.ofEntries(broker)), List.of())))
            .map(JsonBinding::writeOnOneLine)
            .collect(joining("\n"))
            .getBytes(US_ASCII);
    try (InputStream in = new DeflaterInputStream(new ByteArrayInputStream(lines))) {
      return Base64.getEncoder().encodeToString(in.readAllBytes());
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** Throws {@link UncheckedIOException} where it is damaged. */
  static Read unpack(String packed) {
    Map.Entry<String, Read> known = latest;
    if (!known.getKey().equals(packed)) {
      known = Map.entry(packed, inflate(packed));
      latest = known;
    }
    return known.getValue();
  }

  private static Read inflate(String packed) {
    Read all = new Read(new LinkedHashMap<>(), new LinkedHashMap<>());
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
      for (String line : new String(in.readNBytes(RecordFiles.LIMIT), US_ASCII).split("\n", -1)) {
        Read one = LINES.get(line);
        if (one == null) {
          one = JsonBinding.read(line, Line.class).read();
          LINES.put(line, one);
        }
        all.topics.putAll(one.topics);
        all.brokers.putAll(one.brokers);
      }
      return all;
    } catch (IOException | IllegalArgumentException damaged) {
      throw new UncheckedIOException(new IOException(damaged));
    }
  }
}
