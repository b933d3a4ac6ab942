package dev.kafkaiddoctor.source.read.shell;

import static java.util.stream.Collectors.toMap;

import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.LogDir;
import dev.kafkaiddoctor.model.LogExtent;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.source.CommandException;
import dev.kafkaiddoctor.source.Subprocess;
import dev.kafkaiddoctor.source.read.disk.LogDirListing;
import dev.kafkaiddoctor.source.read.log.Checkpoints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one log dir holds, as a shell lists it: names, sizes and topic IDs, and no record. */
final class ShellListing {
  /**
   * Prints pairs of a tag and a value. It starts one stat for many files, and only for names that a
   * partition can have, so each of those is one line.
   */
  private static final String SCRIPT =
      """
      export LC_ALL=C
      put() { printf '%s\\0%s\\0' "$1" "$2"; }
      sizes() { [ $# = 0 ] || put sizes "$(stat -L -c '%s %n' -- "$@" 2>&1)"; }
      for tool in stat tail; do
        command -v $tool >/dev/null || { echo "the image has no $tool" >&2; exit 1; }
      done
      dir=$1 more=$2
      until [ -e "$dir" ]; do dir=${dir%/*}; dir=${dir:-/}; done
      put nearest "$dir"
      put listed "$(ls -ldnL "$dir")"
      put user "$(id -u) $(id -G)"
      if [ -d "$dir" ] && ! [ -x "$dir" ]; then put state closed; exit; fi
      if [ "$dir" != "$1" ] || ! [ -d "$dir" ]; then put state missing; exit; fi
      cd "$dir" && [ -r . ] || { put state closed; exit; }
      put real "$(pwd -P)"
      put meta "$(stat -L -c '%Y %F' meta.properties 2>/dev/null)"
      put written "$(stat -L -c %Y replication-offset-checkpoint 2>/dev/null)"
      set --
      for name in * .[!.]* ..?*; do
        if ! [ -d "$name" ]; then [ -e "$name" ] && put file "$name"; continue; fi
        if ! [ -r "$name" ] || ! [ -x "$name" ]; then put closed "$name"; continue; fi
        put directory "$name"
        case $name in *[!A-Za-z0-9._-]*) continue ;; *-*) ;; *) continue ;; esac
        if [ -e "$name/partition.metadata" ]; then
          version= id=
          [ -r "$name/partition.metadata" ] || put closed "$name"
          [ -f "$name/partition.metadata" ] && { read -r version; read -r id; } <"$name/partition.metadata"
          put id "$version
      $id"
        fi
        set -- "$@" "$name"/*.log
        [ -z "$more" ] || set -- "$@" "$name"/*index "$name"/*.snapshot "$name"/*.deleted "$name"/*.swap "$name/leader-epoch-checkpoint"
        [ "$name" != __cluster_metadata-0 ] || set -- "$@" "$name"/*checkpoint "$name/quorum-state" "$name/partition.metadata"
        [ $# -lt 200 ] || { sizes "$@"; set --; }
      done
      sizes "$@"
      put state listed
      """;

  private static final Pattern SIZE = Pattern.compile("(\\d{1,18}) ([\\w.-]+)/([^/]+)");
  private static final Pattern MODE =
      Pattern.compile("d([-rwxsStT]{9})[.]?\\s+\\d+\\s+(\\d+)\\s+(\\d+)\\s");

  private final Map<String, String> facts = new HashMap<>();
  private final List<String> files = new ArrayList<>();
  private final Map<String, String> closed = new HashMap<>();
  private final Map<String, String> topicIds = new HashMap<>();
  private final Map<String, NavigableMap<String, Long>> directories = new TreeMap<>();

  /** With {@code logs}, it also has the files that tell what a replica's log holds. */
  static ShellListing of(RemoteShell shell, String dir, boolean logs) {
    return new ShellListing(
        shell.run(SCRIPT, List.of(dir, logs ? "yes" : ""), new byte[0], Subprocess::text));
  }

  private ShellListing(String output) {
    String[] fields = output.split("\0", -1);
    String directory = "";
    for (int at = 0; at + 2 < fields.length; at += 2) {
      String value = fields[at + 1];
      switch (fields[at]) {
        case "file" -> files.add(value);
        case "closed" -> closed.put(value, "permission denied");
        case "directory" -> {
          directory = value;
          directories.put(value, new TreeMap<>());
        }
        case "id" -> topicIds.put(directory, value.isBlank() ? "" : value);
        case "sizes" -> value.lines().forEach(this::addSize);
        default -> facts.put(fields[at], value);
      }
    }
    if (!facts.containsKey("state")) {
      throw new CommandException("the listing is cut short", "run the doctor again");
    }
  }

  /** A pattern may match nothing, and a running broker deletes segments. */
  private void addSize(String line) {
    Matcher size = SIZE.matcher(line);
    if (size.matches()) {
      filesIn(size.group(2)).put(size.group(3), Long.valueOf(size.group(1)));
    } else if (!line.endsWith("No such file or directory")) {
      throw new CommandException(line, "check the disk and its mount");
    }
  }

  String fact(String tag) {
    return facts.getOrDefault(tag, "");
  }

  boolean isMissing() {
    return fact("state").equals("missing");
  }

  boolean isClosed() {
    return fact("state").equals("closed");
  }

  boolean isClosed(String directory) {
    return closed.containsKey(directory);
  }

  boolean hasFile(String name) {
    return files.contains(name);
  }

  /** The sizes by name, of those files of a subdirectory that were asked for. */
  NavigableMap<String, Long> filesIn(String directory) {
    return directories.getOrDefault(directory, new TreeMap<>());
  }

  List<String> replicas() {
    return directories.keySet().stream()
        .filter(name -> !isClosed(name))
        .filter(
            name ->
                PartitionName.parse(name)
                    .filter(parsed -> !parsed.topic().equals(PartitionName.METADATA_TOPIC))
                    .isPresent())
        .toList();
  }

  long segmentBytes(String directory) {
    return filesIn(directory).entrySet().stream()
        .filter(file -> file.getKey().endsWith(".log"))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  LogDir.Contents contents(Checkpoints checkpoints, Function<String, Observed<LogExtent>> extents) {
    Map<String, Observed<LogExtent>> read =
        replicas().stream().collect(toMap(name -> name, extents));
    LogDirListing listing = new LogDirListing();
    listing.setCheckpoints(
        checkpoints, fact("written").matches("\\d{1,12}") ? Long.parseLong(fact("written")) : 0);
    files.forEach(listing::addFile);
    closed.forEach(listing::addUnreadable);
    for (String name : directories.keySet()) {
      if (!isClosed(name)) {
        listing.addDirectory(
            name,
            Optional.ofNullable(topicIds.get(name)),
            segmentBytes(name),
            read.getOrDefault(name, Observed.notAsked()));
      }
    }
    return listing.contents();
  }

  /** Judged by the mode, since a helper's mounts are read-only. An ACL leaves it unjudged. */
  Observed<LogDir.Denial> denial() {
    Matcher entry = MODE.matcher(fact("listed"));
    List<String> ids = List.of(fact("user").split(" ", -1));
    String uid = ids.get(0);
    if (!entry.lookingAt() || uid.isEmpty()) {
      return Observed.notAsked();
    }
    boolean inGroup = ids.subList(1, ids.size()).contains(entry.group(3));
    int from = uid.equals(entry.group(2)) ? 0 : inGroup ? 3 : 6;
    if (uid.equals("0") || entry.group(1).substring(from, from + 3).matches("rw[xst]")) {
      return Observed.absent();
    }
    String reason =
        "cannot write to it: it belongs to uid %s and has mode %s"
            .formatted(entry.group(2), entry.group(1));
    return Observed.seen(new LogDir.Denial(uid, fact("nearest"), reason));
  }
}
