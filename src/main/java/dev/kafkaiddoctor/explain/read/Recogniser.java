package dev.kafkaiddoctor.explain.read;

import static java.util.Comparator.comparing;

import dev.kafkaiddoctor.explain.KnownMessages;
import dev.kafkaiddoctor.explain.LogMessage;
import dev.kafkaiddoctor.explain.LogMessage.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the known messages on a line. */
final class Recogniser {
  /** Until it is unwrapped, a line with one of these may hide a keyword. */
  private static final List<String> ESCAPES =
      List.of(
          "\\" + "u003e ",
          "\\" + "u001b[",
          "#033[0m",
          "\"ERROR\"",
          "\"error\"",
          "\"FATAL\"",
          "\"fatal\"");

  /** Too short for a keyword, so it counts only at the start of a line. */
  private static final char[] ERROR = "ERROR ".toCharArray();

  private static final List<String> STOPPING =
      List.of(
          "shutting",
          "shutdown",
          "shut down",
          "terminating",
          "stopp",
          "exiting",
          "closing",
          "closed");

  private static final LogMessage UNKNOWN_ERROR = KnownMessages.named("error");

  private final List<Wording> wordings = new ArrayList<>();
  private final Keywords keywords;
  private final BitSet candidates = new BitSet();

  Recogniser() {
    for (LogMessage message : KnownMessages.all()) {
      message.wordings().forEach(template -> wordings.add(Wording.of(message, template)));
    }
    keywords =
        new Keywords(
            Stream.concat(wordings.stream().map(Wording::keyword), ESCAPES.stream()).toList());
  }

  /** The cheap test that nearly every line fails. What it finds holds for {@link #findInPart}. */
  boolean mayFindAny(char[] text, int from, int to) {
    return keywords.find(text, from, to, candidates)
        || Arrays.equals(text, from, Math.min(to, from + ERROR.length), ERROR, 0, ERROR.length);
  }

  /** Of the messages with one role only the first counts, but a line may hold many clues. */
  List<Sighting> find(String line, long number) {
    keywords.find(line.toCharArray(), 0, line.length(), candidates);
    return findInPart(line, number);
  }

  /** The same, in a part of the line that was tested last. */
  List<Sighting> findInPart(String line, long number) {
    List<Sighting> found = new ArrayList<>();
    for (int i = candidates.nextSetBit(0);
        i >= 0 && i < wordings.size();
        i = candidates.nextSetBit(i + 1)) {
      Wording wording = wordings.get(i);
      if (!isExcluded(wording.message(), found)) {
        wording.match(line, number).ifPresent(found::add);
      }
    }
    if (line.startsWith("ERROR ") && !isExcluded(UNKNOWN_ERROR, found)) {
      found.add(Sighting.named("error", line, number, Map.of()));
    }
    if (found.isEmpty()) {
      return found;
    }
    boolean known = false;
    for (Sighting one : found) {
      known |= one.role() != Role.ERROR && !one.role().isClue();
    }
    boolean understood = known;
    found.removeIf(
        one ->
            switch (one.role()) {
              case ERROR -> understood || Level.of(line).isBelowError();
              case ROOT -> !understood && Level.of(line).isBelowError();
              default ->
                  !understood && one.message().is("exception") && Level.of(line) == Level.ROUTINE;
            });
    found.sort(comparing(Sighting::role));
    return found;
  }

  /** A line that shows the process going on, or going down. */
  Optional<Sighting> routine(String line, long number) {
    Level level = Level.of(line);
    if (!level.isBelowError()) {
      return Optional.empty();
    }
    boolean stopping =
        level == Level.ROUTINE
            && STOPPING.stream().anyMatch(line.toLowerCase(Locale.ROOT)::contains);
    return Optional.of(Sighting.named(stopping ? "stopping" : "routine", "", number, Map.of()));
  }

  private static boolean isExcluded(LogMessage message, List<Sighting> found) {
    for (Sighting other : found) {
      if (excludes(other.message(), message)) {
        return true;
      }
    }
    return false;
  }

  private static boolean excludes(LogMessage found, LogMessage other) {
    return found.role().isTrouble()
        ? other.role().isTrouble()
        : (found.role().isClue() && found.role() != Role.ROOT)
            ? found.name().equals(other.name())
            : found.role() == other.role();
  }
}
