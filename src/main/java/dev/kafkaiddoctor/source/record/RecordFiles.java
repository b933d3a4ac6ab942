package dev.kafkaiddoctor.source.record;

import dev.kafkaiddoctor.model.NodeRecord;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.source.InputException;
import dev.kafkaiddoctor.source.Reasons;
import dev.kafkaiddoctor.source.SmallFile;
import dev.kafkaiddoctor.source.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads records from files, folders and streams. One that is damaged costs only itself. */
public final class RecordFiles {
  /** Room for half a million replicas in one file or stream. */
  static final int LIMIT = 256 * SmallFile.MEBIBYTE;

  /** One record, or why there is none. */
  public record Item(String source, Observed<NodeRecord> record) {}

  private RecordFiles() {}

  /** The *.json files of a folder. */
  public static List<Path> in(Path folder) {
    return SmallFile.entries(folder).parallelStream()
        .filter(file -> file.toString().endsWith(".json") && Files.isRegularFile(file))
        .toList();
  }

  /** Takes a file, a folder, or - for that stream. */
  public static List<Item> read(String source, Function<String, Path> paths, InputStream in) {
    try {
      return source.equals("-") ? read(in, "on standard input") : read(paths.apply(source));
    } catch (IOException failure) {
      throw InputException.cannotRead("standard input", failure);
    }
  }

  /** Reads a file, or the *.json files of a folder. */
  public static List<Item> read(Path path) {
    if (Files.isDirectory(path)) {
      return in(SmallFile.requireListable(path)).parallelStream()
          .flatMap(file -> readLeniently(file).stream())
          .toList();
    }
    try {
      return parse(SmallFile.read(path, LIMIT), path.toString());
    } catch (IOException failure) {
      throw InputException.cannotRead(path, failure);
    }
  }

  public static List<Item> read(InputStream in, String source) throws IOException {
    return parse(SmallFile.read(in, LIMIT), source);
  }

  private static List<Item> parse(byte[] content, String source) throws IOException {
    String text = Text.of(content).replace("\ufeff", "").strip();
    List<Item> items = new ArrayList<>();
    int from = 0;
    do {
      // Each record begins at the start of a line, whether it is indented or on one line.
      int next = text.indexOf("\n{", from) + 1;
      boolean only = from == 0 && next == 0;
      items.add(
          new Item(
              only ? source : source + ", record " + (items.size() + 1),
              RecordFormat.read(text.substring(from, next == 0 ? text.length() : next))));
      from = next;
    } while (from > 0);
    return items;
  }

  public static NodeRecord readOne(Path file) {
    List<Item> items = read(file);
    if (items.size() != 1) {
      throw new InputException(
          file + " holds " + items.size() + " records, and one is needed here.");
    }
    Observed<NodeRecord> record = items.get(0).record;
    if (record instanceof Observed.Unavailable<NodeRecord> gap) {
      throw new InputException("Cannot use " + file + ": " + gap.why() + "; " + gap.how() + ".");
    }
    return record.ifSeen().orElseThrow();
  }

  /** Whether a file begins as a record does, for a command that takes a config or a record. */
  public static boolean isRecord(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Text.of(in.readNBytes(256)).contains('"' + RecordFormat.FORMAT + '"');
    } catch (IOException unreadable) {
      return false;
    }
  }

  private static List<Item> readLeniently(Path file) {
    try {
      return parse(SmallFile.read(file, LIMIT), file.toString());
    } catch (IOException failure) {
      return List.of(
          new Item(
              file.toString(),
              Observed.unavailable(Reasons.of(failure), "make it readable, or leave it out")));
    }
  }
}
