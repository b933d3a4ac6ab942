package dev.kafkaiddoctor.explain.read;

import dev.kafkaiddoctor.kafka.SettingTable;
import dev.kafkaiddoctor.text.Words;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds what a line names by its form alone, whatever the words around it. */
final class Mentions {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<![\\w.-])(?<!:\\p{XDigit}{0,4}:)(?!thrd:)(?:[\\w.-]{1,253}+(?<!\\.(?:py|go|js|ts|java|scala|rs|rb))|\\[[\\p{XDigit}:]{2,45}+]):\\d{3,5}\\b(?![:.]\\d)");

  /** A shell begins its complaint with the script's own path and line. */
  private static final Pattern PATH =
      Pattern.compile(
          "(?<![^\\s'\"\u2018\\[(=`])(?:\\.{0,2}/|[A-Z]:\\\\)[\\w.@+~$/\\\\-]{2,400}+(?!: (?:line"
              + " )?\\d)");

  private Mentions() {}

  /** The kind is address, file or setting. */
  static Optional<String> first(String kind, String line) {
    if (kind.equals("setting")) {
      Set<String> keys = settingsIn(line);
      return keys.isEmpty() ? Optional.empty() : Optional.of(Words.list(keys));
    }
    if (kind.equals("file") && line.indexOf('/') < 0 && line.indexOf('\\') < 0) {
      return Optional.empty();
    }
    return (kind.equals("file") ? PATH : ADDRESS)
        .matcher(line)
        .results()
        .findFirst()
        .map(MatchResult::group);
  }

  /** A pattern for this would be a third of the cost of a crash loop's log. */
  private static Set<String> settingsIn(String line) {
    Set<String> keys = new LinkedHashSet<>();
    for (int dot = line.indexOf('.'), end; dot >= 0; dot = line.indexOf('.', end)) {
      int start = dot;
      while (start > 0 && isPartOfAName(line.charAt(start - 1))) {
        start--;
      }
      end = dot + 1;
      while (end < line.length() && isPartOfAName(line.charAt(end))) {
        end++;
      }
      int last = end;
      while (last > dot && line.charAt(last - 1) == '.') {
        last--;
      }
      if (last > dot && SettingTable.keys().contains(line.substring(start, last))) {
        keys.add(line.substring(start, last));
      }
    }
    return keys;
  }

  private static boolean isPartOfAName(char c) {
    return c == '.' || c == '_' || Character.isLetterOrDigit(c);
  }
}
