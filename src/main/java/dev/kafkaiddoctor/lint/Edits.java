package dev.kafkaiddoctor.lint;

import static java.util.Comparator.comparingInt;

import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.source.SmallFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The edits of one file, which all count the lines of the text that was read. */
final class Edits {
  private final String read;
  private final List<String> lines;
  private final Set<Step.Edit> edits = new LinkedHashSet<>();
  private final Set<Integer> replaced = new HashSet<>();

  Edits(String read) {
    this.read = read;
    this.lines = read.lines().toList();
  }

  /** Whether the text that it replaces is where it says, and no other edit replaces that too. */
  boolean accepts(Step.Edit edit) {
    int last = edit.line() - 1 + (int) edit.from().lines().count();
    return !lines.isEmpty()
        && Math.max(last, edit.line()) <= lines.size()
        && (edit.from().isEmpty()
            || edits.contains(edit)
            || (edit.line() > 0
                && linesOf(edit).noneMatch(replaced::contains)
                && String.join("\n", lines.subList(edit.line() - 1, last)).contains(edit.from())));
  }

  void add(Step.Edit edit) {
    edits.add(edit);
    linesOf(edit).forEach(replaced::add);
  }

  boolean isEmpty() {
    return edits.isEmpty();
  }

  String edited() {
    return madeIn(read);
  }

  /** Empty where a text patch cannot describe the file, such as one in UTF-16. */
  Optional<EditedFile> onDisk(Path file) {
    return SmallFile.hint(file)
        .filter(
            text ->
                !text.contains("\ufffd")
                    && text.replace("\r\n", "\n").replaceFirst("^\ufeff", "").equals(read))
        .map(text -> new EditedFile(text, madeIn(text)));
  }

  /** Its line ends and its byte-order mark stay as they are. */
  private String madeIn(String text) {
    String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
    List<String> result =
        new ArrayList<>(List.of((text.endsWith("\n") ? text : text + lineEnd).split("\n", -1)));
    result.remove(result.size() - 1);
    result.replaceAll(line -> line + "\n");
    for (Step.Edit edit : edits.stream().filter(edit -> !edit.from().isEmpty()).toList()) {
      List<String> old =
          result.subList(edit.line() - 1, edit.line() - 1 + (int) edit.from().lines().count());
      String now =
          String.join("", old)
              .replace("\r\n", "\n")
              .replaceFirst(Pattern.quote(edit.from()), Matcher.quoteReplacement(edit.to()));
      Collections.fill(old, "");
      old.set(0, now.isBlank() ? "" : now.replace("\n", lineEnd));
    }
    // Of the additions after one line, the deepest belongs to the innermost block, so it is first.
    additions()
        .sorted(comparingInt(edit -> edit.line() == 0 ? 1 : -edit.depth()))
        .forEach(
            edit -> {
              int index = (edit.line() == 0 ? result.size() : edit.line()) - 1;
              result.set(index, result.get(index) + (edit.to() + "\n").replace("\n", lineEnd));
            });
    String all = String.join("", result);
    return text.endsWith("\n") ? all : all.substring(0, all.length() - lineEnd.length());
  }

  /** Those that open the same section at one place, such as "volumes:", share its heading. */
  private Stream<Step.Edit> additions() {
    Map<Step.Edit, StringBuilder> sections = new LinkedHashMap<>();
    for (Step.Edit edit :
        edits.stream()
            .filter(edit -> edit.from().isEmpty())
            .flatMap(Edits::blocks)
            .distinct()
            .toList()) {
      String heading = edit.to().replaceFirst("(?s)^( *\\w+:)\n.*", "$1");
      sections
          .computeIfAbsent(
              new Step.Edit(edit.file(), edit.line(), "", heading),
              any -> new StringBuilder(heading))
          .append(edit.to().substring(heading.length()));
    }
    return sections.entrySet().stream()
        .map(
            section ->
                new Step.Edit(
                    section.getKey().file(),
                    section.getKey().line(),
                    "",
                    section.getValue().toString()));
  }

  /**
   * One addition may end an inner block and go on in an outer one. Another fix's lines go between.
   */
  private static Stream<Step.Edit> blocks(Step.Edit edit) {
    Matcher outer = Pattern.compile("\n(?![ -]{" + edit.depth() + "})").matcher(edit.to());
    return edit.line() == 0 || !outer.find()
        ? Stream.of(edit)
        : Stream.concat(
            Stream.of(
                new Step.Edit(edit.file(), edit.line(), "", edit.to().substring(0, outer.start()))),
            blocks(new Step.Edit(edit.file(), edit.line(), "", edit.to().substring(outer.end()))));
  }

  private static IntStream linesOf(Step.Edit edit) {
    return IntStream.range(edit.line(), edit.line() + (int) edit.from().lines().count());
  }
}
