package dev.kafkaiddoctor.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Every broker setting of every release, from a table that is generated from Kafka's own jars. A
 * row has a key, its first and last release, a mode or none, a kind, and the kind's columns. Only
 * the rows of the keys that are asked for are parsed.
 */
public record SettingTable(KafkaVersion release, Mode mode) {
  private static final Map<String, List<String>> ROWS = new HashMap<>();
  private static final Map<Question, Facts> PARSED = new ConcurrentHashMap<>();

  static {
    load("table.tsv");
    load("started.tsv");
  }

  /** The key's value must stand so to another's, where both are positive. */
  public record Order(String relation, String other) {
    public boolean holds(long value, long others) {
      int sign = Long.compare(value, others) * (relation.startsWith("<") ? -1 : 1);
      return value <= 0 || others <= 0 || sign > 0 || (sign == 0 && relation.endsWith("="));
    }
  }

  /** The values that KafkaConfig takes, unless one of these other keys is set. */
  public record Limit(List<String> values, List<String> unless) {}

  /** A diagnosis would otherwise spin the classes behind a generated equals. */
  private record Question(String key, int line, Mode mode) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Question that
          && key.equals(that.key)
          && line == that.line
          && mode == that.mode;
    }

    @Override
    public int hashCode() {
      return key.hashCode() + line;
    }
  }

  private static final class Facts {
    Optional<SettingDefinition> definition = Optional.empty();
    Optional<List<String>> started = Optional.empty();
    final List<Order> orders = new ArrayList<>(0);
    final List<Limit> limits = new ArrayList<>(0);
  }

  public static Set<String> keys() {
    return Collections.unmodifiableSet(ROWS.keySet());
  }

  /** Whether the value is never shown: a release calls it a password. */
  public static boolean isSecret(String key) {
    return ROWS.getOrDefault(key, List.of()).stream().anyMatch(row -> row.contains("\tPASSWORD"));
  }

  public Optional<SettingDefinition> definition(String key) {
    return facts(key).definition;
  }

  public List<Order> orders(String key) {
    return Collections.unmodifiableList(facts(key).orders);
  }

  public List<Limit> limits(String key) {
    return Collections.unmodifiableList(facts(key).limits);
  }

  /** For a key on some of whose valid values a start fails: those that real starts have covered. */
  public Optional<List<String>> started(String key) {
    return facts(key).started;
  }

  private Facts facts(String key) {
    return PARSED.computeIfAbsent(new Question(key, line(release), mode), SettingTable::parse);
  }

  private static Facts parse(Question asked) {
    int line =
        Math.max(
            line(KafkaVersion.OLDEST_KNOWN), Math.min(asked.line, line(KafkaVersion.NEWEST_KNOWN)));
    Facts facts = new Facts();
    for (String text : ROWS.getOrDefault(asked.key, List.of())) {
      String[] row = (text + "\t\t\t").split("\t", -1);
      if (line(row[1]) <= line
          && line <= line(row[2])
          && (row[3].isEmpty() || row[3].equals(asked.mode.name()))) {
        switch (row[4]) {
          case "<", "<=", ">", ">=" -> facts.orders.add(new Order(row[4], row[5]));
          case "ALSO" -> facts.limits.add(new Limit(list(row[6]), list(row[5])));
          case "STARTED" -> facts.started = facts.started.or(() -> Optional.of(list(row[5])));
          default ->
              facts.definition =
                  facts.definition.or(
                      () ->
                          Optional.of(
                              new SettingDefinition(row[4], row[5], list(row[6]), list(row[7]))));
        }
      }
    }
    return facts;
  }

  private static int line(KafkaVersion release) {
    return release.major() * 100 + release.minor();
  }

  private static int line(String release) {
    return (release.charAt(0) - '0') * 100 + Integer.parseInt(release.substring(2));
  }

  private static List<String> list(String column) {
    return column.isEmpty() ? List.of() : List.of(column.split(",", -1));
  }

  private static void load(String name) {
    try (InputStream in = SettingTable.class.getResourceAsStream("/settings/" + name)) {
      for (String row : new String(requireNonNull(in).readAllBytes(), UTF_8).split("\n", 0)) {
        if (!row.startsWith("#")) {
          ROWS.computeIfAbsent(row.substring(0, row.indexOf('\t')), key -> new ArrayList<>())
              .add(row);
        }
      }
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
