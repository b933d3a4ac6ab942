package dev.kafkaiddoctor.plan;

import java.util.List;
import java.util.Optional;

/**
 * One step of a fix, as it is printed. As an action it is the same at every site: words for what
 * only a person can do, or the doctor's own command.
 *
 * @param argv the command, if it is one; only the renderer quotes it
 * @param lines what a person is to write, where no edit says the place
 */
public record Step(String text, List<String> argv, Optional<Edit> edit, List<String> lines)
    implements Action {
  public static final String DOCTOR = "kafka-id-doctor";

  /**
   * A change to a file. An empty {@code from} adds {@code to} after the line, or at the end where
   * the line is 0. An empty {@code to} removes.
   */
  public record Edit(String file, int line, String from, String to) {
    /** How far the new text is indented. The dash of a list counts, as it does in YAML. */
    public int depth() {
      return to.length() - to.replaceFirst("^[ -]*", "").length();
    }
  }

  @Override
  public List<Step> steps(Site site) {
    return List.of(this);
  }

  /** For a person to carry out. The text of a step that adds one item to YAML says it all. */
  public Step inWords() {
    if (edit.isEmpty()) {
      return this;
    }
    Edit made = edit.get();
    boolean isSaid =
        made.to().isBlank()
            || (made.from().isEmpty() && made.line() > 0 && made.to().lines().count() <= 3);
    return isSaid
        ? manual(text)
        : new Step(
            text + " Write:",
            List.of(),
            Optional.empty(),
            made.to().stripIndent().lines().toList());
  }

  public static Step manual(String text) {
    return new Step(text, List.of(), Optional.empty(), List.of());
  }

  public static Step run(String text, String... argv) {
    return run(text, List.of(argv));
  }

  public static Step run(String text, List<String> argv) {
    return new Step(text, List.copyOf(argv), Optional.empty(), List.of());
  }

  public static Step edit(String text, Edit edit) {
    return new Step(text, List.of(), Optional.of(edit), List.of());
  }
}
