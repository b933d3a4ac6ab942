package dev.kafkaiddoctor.explain.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kafkaiddoctor.explain.LogDigest;
import dev.kafkaiddoctor.explain.LogMessage.Role;
import dev.kafkaiddoctor.explain.Sender;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.source.Reasons;
import dev.kafkaiddoctor.source.SmallFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** Reads a log in one pass and in bounded memory. */
public final class LogReader {
  static final int MOST_SERVICES = 100;

  /** How many characters tell an export, or a wrapped log, from a plain one. */
  private static final int HEAD = 1 << 16;

  /** Every line is looked at for so long after an error, and at the top, which may be the end. */
  private static final int WATCHED_LINES = 500;

  private static final int TAIL_BYTES = 2 * SmallFile.MEBIBYTE;

  private static final String TOO_MUCH = "it has more services or distinct incidents than are kept";

  private final Recogniser recogniser = new Recogniser();
  private final Map<String, Timeline> services = new LinkedHashMap<>();
  private @Nullable UnwrappedLine firstLine;
  private final Chronology chronology = new Chronology(this::inOrder);
  private long delivered;
  private long position;

  /**
   * The services whose latest line was an error. By each, how many more routine lines to look for.
   */
  private final Map<String, Integer> watched = new HashMap<>();

  private long watchedUntil = WATCHED_LINES;
  private final LastLines lastLines = new LastLines();
  private final NavigableMap<Long, String> files = new TreeMap<>();
  private final Set<String> gaps = new LinkedHashSet<>();
  private long lines;

  LogReader() {}

  /** Reads all of a stream, and calls it {@code name} in the digest. */
  public static LogDigest read(InputStream in, String name) throws IOException {
    return new LogReader().append(in, name).digest(true);
  }

  /** Reads some of a log's lines, which have no numbers. */
  public static LogDigest excerpt(String text, String name) {
    try {
      return new LogReader().append(new StringReader(text), name).digest(false);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /** Reads the next file of one log. */
  LogReader append(InputStream in, String name) throws IOException {
    return append(LogText.open(in, () -> gaps.add(name + " is cut off or damaged")), name);
  }

  /** Reads the last 2 MiB of a file. A hung mount blocks this, so call it under a deadline. */
  public static Observed<LogDigest> tail(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      // Reading a pipe or a device would take lines away from whoever collects them.
      if (!attributes.isRegularFile()) {
        return Observed.absent();
      }
      try (InputStream in = Files.newInputStream(file)) {
        long skipped = Math.max(0, attributes.size() - TAIL_BYTES);
        in.skipNBytes(skipped);
        Reader text = new StringReader(new String(in.readNBytes(TAIL_BYTES), UTF_8));
        return Observed.seen(new LogReader().append(text, file.toString()).digest(skipped == 0));
      }
    } catch (NoSuchFileException missing) {
      return Observed.absent();
    } catch (IOException unreadable) {
      return Observed.unavailable(Reasons.of(unreadable), "run as a user who can read " + file);
    }
  }

  private LogReader append(Reader source, String name) throws IOException {
    PushbackReader text = new PushbackReader(source, HEAD);
    char[] start = new char[HEAD];
    int length = IOUtils.read(text, start);
    text.unread(start, 0, length);
    String head = new String(start, 0, length);
    files.put(lines + 1, name);
    Optional<Export> export =
        Export.of(head, text, (entry, line) -> deliver(entry.unwrap(), lines + line));
    Lines.Visitor plain = (line, from, to, number) -> line(line, from, to, lines + number);
    if (export.isEmpty()) {
      Optional<WrappedLines> wrapped = WrappedLines.in(head, plain);
      long read = Lines.read(text, wrapped.isPresent() ? wrapped.get() : plain);
      wrapped.ifPresent(WrappedLines::end);
      lines += read;
      return this;
    }
    Optional<String> damaged = export.get().read();
    lines += Math.max(0, export.get().lines() - (damaged.isPresent() ? 1 : 0));
    if (damaged.isPresent()) {
      gaps.add("it is an export that is cut off or damaged");
      lines += Lines.read(new SequenceReader(new StringReader(damaged.get()), text), plain);
    }
    return this;
  }

  /** Call it once, after the last file. */
  LogDigest digest(boolean whole) {
    releaseFirstLine(Sender.UNKNOWN);
    lastLines.read(recogniser, chronology);
    chronology.release();
    List<LogDigest.Service> finished = services.values().stream().map(Timeline::finish).toList();
    if (services.values().stream().anyMatch(Timeline::hasOverflowed)) {
      gaps.add(TOO_MUCH);
    }
    if (chronology.hasDropped()) {
      gaps.add("it runs backwards, and has more known messages than can be put in order");
    }
    return new LogDigest(
        files.lastEntry().getValue(), files, lines, whole, List.copyOf(gaps), finished);
  }

  private void line(char[] text, int from, int to, long number) {
    lastLines.add(text, from, to, number);
    if (!recogniser.mayFindAny(text, from, to) && number > watchedUntil && firstLine == null) {
      return;
    }
    String raw = new String(text, from, to - from);
    UnwrappedLine unwrapped = UnwrappedLine.open(raw);
    boolean tested =
        firstLine == null
            && unwrapped.texts().size() == 1
            && raw.endsWith(unwrapped.texts().get(0));
    releaseFirstLine(unwrapped.sender());
    if (number == 1) {
      firstLine = unwrapped;
    } else if (tested) {
      deliver(unwrapped, number, recogniser.findInPart(unwrapped.texts().get(0), number));
    } else {
      deliver(unwrapped, number);
    }
  }

  /** The first line may be cut, and then has only the end of its prefix, or none of it. */
  private void releaseFirstLine(Sender next) {
    UnwrappedLine first = firstLine;
    firstLine = null;
    if (first != null) {
      boolean cut = next.name().endsWith(first.sender().name());
      deliver(cut ? new UnwrappedLine(next, first.time(), first.texts()) : first, 1);
    }
  }

  private void deliver(UnwrappedLine line, long number) {
    List<Sighting> found = new ArrayList<>();
    line.texts().forEach(text -> found.addAll(recogniser.find(text, number)));
    deliver(line, number, found);
  }

  private void deliver(UnwrappedLine line, long number, List<Sighting> found) {
    String service = line.sender().name();
    boolean decided = false;
    boolean troubled = false;
    for (Sighting sighting : found) {
      decided |= sighting.decidesAttempt();
      troubled |= sighting.mayEndInFailure();
    }
    if (decided) {
      watched.remove(service);
    } else if (troubled) {
      if (watched.size() < MOST_SERVICES) {
        watched.put(service, Ending.LATER_LINES);
      }
      watchedUntil = number + WATCHED_LINES;
    } else if ((delivered < WATCHED_LINES || watched.containsKey(service))
        && !line.texts().isEmpty()) {
      recogniser
          .routine(line.texts().get(0), number)
          .ifPresent(
              routine -> {
                found.add(0, routine);
                watched.computeIfPresent(
                    service,
                    (name, left) ->
                        routine.message().is("stopping")
                            ? Integer.valueOf(Ending.LINES_OF_A_SHUTDOWN)
                            : left > 1 ? Integer.valueOf(left - 1) : null);
              });
    }
    watchedUntil = watched.isEmpty() ? WATCHED_LINES : watchedUntil;
    delivered++;
    if (!found.isEmpty()) {
      chronology.add(line, found);
    }
  }

  private void inOrder(Sender sender, List<Sighting> found) {
    position++;
    if (services.size() < MOST_SERVICES || services.containsKey(sender.name())) {
      if (services.containsKey(sender.name())
          || found.stream().anyMatch(one -> one.role() != Role.ROUTINE)) {
        Timeline timeline = services.computeIfAbsent(sender.name(), name -> new Timeline(sender));
        found.forEach(sighting -> timeline.add(sighting.at(position)));
      }
    } else {
      gaps.add(TOO_MUCH);
    }
  }
}
