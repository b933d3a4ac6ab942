package dev.kafkaiddoctor.source.manifest;

import dev.kafkaiddoctor.source.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A file to lint.
 *
 * @param named whether the user named it, as against a search finding it
 */
record Input(String name, Path path, boolean named) {
  private static final int DEEPEST = 40;
  private static final Pattern CANDIDATE =
      Pattern.compile(
          "(?i).*\\.(ya?ml|properties)(" + UnreadFiles.TEMPLATE_SUFFIX + ")?|Kustomization");

  Path absolute() {
    return path.toAbsolutePath().normalize();
  }

  /** The files that were named go together, and so do those of one folder. */
  Optional<Path> place() {
    return named ? Optional.empty() : Optional.ofNullable(absolute().getParent());
  }

  String fileName() {
    return String.valueOf(path.getFileName());
  }

  static String folderOf(String name) {
    return Objects.toString(Path.of(name).getParent(), ".");
  }

  /** A folder's files in order, without hidden folders or links to folders. */
  static List<Input> at(String name, Path path, Consumer<InputException> unreadable) {
    if (!Files.isDirectory(path)) {
      return List.of(new Input(name, path, true));
    }
    List<Input> found = new ArrayList<>();
    search(Path.of(name), path, 0, found, unreadable);
    return found;
  }

  private static void search(
      Path shown, Path folder, int depth, List<Input> found, Consumer<InputException> unreadable) {
    List<Path> entries;
    try (Stream<Path> listed = Files.list(folder)) {
      entries = listed.sorted().toList();
    } catch (IOException failure) {
      unreadable.accept(InputException.cannotRead(shown, failure));
      return;
    }
    for (Path entry : entries) {
      String name = String.valueOf(entry.getFileName());
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        if (depth < DEEPEST && !name.startsWith(".") && !name.equals("node_modules")) {
          search(shown.resolve(entry.getFileName()), entry, depth + 1, found, unreadable);
        }
      } else if (CANDIDATE.matcher(name).matches() && Files.isRegularFile(entry)) {
        found.add(
            new Input(spellable(shown.resolve(entry.getFileName()).normalize()), entry, false));
      }
    }
  }

  /** Under the C locale a name with an accent is not decoded, and could not become a path again. */
  private static String spellable(Path path) {
    return path.toString().replace('\ufffd', '?');
  }
}
