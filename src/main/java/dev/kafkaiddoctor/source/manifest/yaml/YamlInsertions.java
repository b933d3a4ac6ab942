package dev.kafkaiddoctor.source.manifest.yaml;

import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.model.deployment.Insertion;
import dev.kafkaiddoctor.text.SecretLines;
import java.util.List;
import java.util.Optional;

/** Finds where an item can be added to a YAML file, in the file's own indentation and style. */
public final class YamlInsertions {
  /**
   * How an item is written, as formats that take a name and a value.
   *
   * @param block its lines; a list's item begins with "- "
   * @param flow as it stands between braces or brackets
   */
  public record Item(String block, String flow) {
    /** A mapping's entry whose value needs no quotes. */
    public static final Item FIELD = new Item("%s: %s", "%s: %s");

    boolean isForList() {
      return block.startsWith("- ");
    }
  }

  private YamlInsertions() {}

  /** Into a mapping's field, which is added if it is missing. */
  public static Optional<Insertion> into(Yaml parent, String field, Item item) {
    Yaml key = parent.key(field);
    Yaml value = parent.get(field);
    if (parent.style() != Yaml.Style.BLOCK || (parent.has(field) && key.line() < parent.line())) {
      // What a merge key brought in is written further up, and others share it.
      return Optional.empty();
    }
    String indent = " ".repeat(parent.column());
    String nested = indent + (item.isForList() && hasFlushLists(parent) ? "" : stepOf(parent));
    if (!parent.has(field)) {
      return Optional.of(
          lines(parent, parent.lastLine(), indent + field + ":\n", nested, item.block));
    }
    if (value.line() < key.line()) {
      return Optional.empty();
    }
    if (value.style() == Yaml.Style.PLAIN && value.scalar().isEmpty()) {
      return Optional.of(lines(parent, key.line(), "", nested, item.block));
    }
    if (value.items().isEmpty() && value.keys().isEmpty() && !value.flowText().isEmpty()) {
      String header = value.flowText().replaceFirst("\\s*[\\[{]\\s*[]}]$", "\n");
      Insertion block = lines(parent, value.line(), header, nested, item.block);
      return Optional.of(
          new Insertion(
              block.file(),
              block.line(),
              value.flowText(),
              block.before(),
              block.item(),
              "\n",
              ""));
    }
    return atEnd(value, item);
  }

  /** After the last item of a list or a mapping. */
  public static Optional<Insertion> atEnd(Yaml collection, Item item) {
    List<Yaml> items = collection.items();
    if (collection.style() == Yaml.Style.FLOW) {
      return inFlow(collection, item);
    }
    if (collection.style() != Yaml.Style.BLOCK || item.isForList() == items.isEmpty()) {
      return Optional.empty();
    }
    boolean flowItems =
        !items.isEmpty() && items.get(0).style() == Yaml.Style.FLOW && item.flow.startsWith("{");
    int column = collection.column();
    return Optional.of(
        lines(
            collection,
            collection.lastLine(),
            "",
            " ".repeat(column),
            flowItems ? "- " + item.flow : item.block));
  }

  /** The whole of a list's item, and the list's key too where nothing else would be left. */
  public static Origin removal(Yaml parent, String field, Yaml item, String name, boolean withKey) {
    int first =
        withKey && parent.get(field).items().size() == 1 ? parent.key(field).line() : item.line();
    boolean hasOwnLines =
        parent.get(field).style() == Yaml.Style.BLOCK && item.line() > parent.key(field).line();
    String text =
        hasOwnLines
            ? String.join("\n", item.position().lines().subList(first - 1, item.lastLine()))
            : "";
    return new Origin(Origin.Kind.DEPLOYMENT_FILE, item.file().name(), first, name, text);
  }

  /** The edit shows the whole line, so it is only for lines that hold no secret. */
  private static Optional<Insertion> inFlow(Yaml collection, Item item) {
    String text = collection.flowText();
    if (text.isEmpty() || SecretLines.mayHoldSecret(text)) {
      return Optional.empty();
    }
    String open = text.substring(0, text.length() - 1).stripTrailing();
    String comma = open.endsWith(",") ? " " : open.matches(".*[\\[{]") ? "" : ", ";
    return Optional.of(
        new Insertion(
            collection.file().name(),
            collection.line(),
            text,
            open + comma,
            item.flow,
            ", ",
            text.substring(open.length())));
  }

  private static Insertion lines(Yaml near, int line, String header, String indent, String item) {
    return new Insertion(
        near.file().name(), line, "", header, indent + item.replace("\n", "\n" + indent), "\n", "");
  }

  private static boolean hasFlushLists(Yaml mapping) {
    return mapping.values().stream()
        .anyMatch(
            value ->
                value.style() == Yaml.Style.BLOCK
                    && !value.items().isEmpty()
                    && value.column() == mapping.column());
  }

  private static String stepOf(Yaml mapping) {
    return " "
        .repeat(
            mapping.values().stream()
                .filter(value -> value.style() == Yaml.Style.BLOCK && value.line() > mapping.line())
                .mapToInt(value -> value.column() - mapping.column())
                .filter(step -> step > 0)
                .findFirst()
                .orElse(2));
  }
}
