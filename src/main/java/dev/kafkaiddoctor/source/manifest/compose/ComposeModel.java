package dev.kafkaiddoctor.source.manifest.compose;

import dev.kafkaiddoctor.model.deployment.BlindSpot;
import dev.kafkaiddoctor.source.launch.Resolved;
import dev.kafkaiddoctor.source.launch.Variables;
import dev.kafkaiddoctor.source.manifest.yaml.SourceFile;
import dev.kafkaiddoctor.source.manifest.yaml.Yaml;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A project's files after overrides, "include" and "extends" are put together. */
final class ComposeModel {
  private static final int DEEPEST = 20;
  private static final int MOST_FILES = 200;
  private static final Pattern REMOTE = Pattern.compile("\\w+://|git@");

  /**
   * A service with what it needs from the project that declares it, which may be an included one.
   *
   * @param base the file that its relative paths start from, unless they come through "extends"
   */
  record Service(Layers layers, Interpolation interpolation, SourceFile base) {
    Optional<String> text(String... path) {
      return layers.last(path).map(value -> interpolation.of(value).text());
    }

    /**
     * Reads a mapping of variables, or a list of NAME=VALUE. A bare name takes the shell's value.
     */
    void assign(Yaml section, Variables into) {
      assign(section, into, true);
    }

    void assign(Yaml section, Variables into, boolean mayReset) {
      for (String name : section.keys()) {
        Yaml value = section.get(name);
        if (Layers.isReset(value)) {
          if (mayReset) {
            into.remove(name);
          }
        } else {
          into.set(
              name,
              value.text().isPresent() ? interpolation.of(value) : interpolation.valueOf(name),
              value.origin(name));
        }
      }
      for (Yaml item : section.items()) {
        Resolved whole = interpolation.of(item);
        String[] pair = whole.text().split("=", 2);
        if (pair[0].isEmpty()) {
          into.mayHaveMore("the entry at " + item.place("") + " is not written as NAME=VALUE");
          continue;
        }
        Resolved value =
            pair.length == 2
                ? new Resolved(pair[1], whole.whyUnknown())
                : interpolation.valueOf(pair[0]);
        into.set(pair[0], value, item.origin(pair[0]));
      }
    }
  }

  private final Map<String, Service> services = new LinkedHashMap<>();
  private final List<Yaml> documents = new ArrayList<>();
  private final Set<SourceFile> overrides = new HashSet<>();
  private final Map<Path, Yaml> referenced = new HashMap<>();
  private final List<BlindSpot> blindSpots = new ArrayList<>();
  private final Map<String, List<String>> linkAliases = new HashMap<>();
  private final Map<String, Integer> volumeUses = new HashMap<>();
  private int filesIncluded;

  void add(List<Yaml> project, SourceFile base, Interpolation interpolation) {
    for (Yaml document : project) {
      document.get("include").items().forEach(entry -> include(entry, interpolation));
      documents.add(document);
      overrides.add(document.file());
      Yaml declared = servicesOf(document);
      if (Layers.discardsEarlier(declared)) {
        services.clear();
      }
      for (String name : declared.keys()) {
        if (Layers.discardsEarlier(declared.get(name))) {
          services.remove(name);
        }
        if (Layers.isReset(declared.get(name))) {
          continue;
        }
        declared
            .get(name, "volumes")
            .items()
            .forEach(
                entry ->
                    volumeUses.merge(
                        entry.get("source").text().orElse(entry.textOrEmpty().split(":", 2)[0]),
                        1,
                        Integer::sum));
        for (String link : declared.get(name, "links").texts()) {
          String[] pair = link.split(":", 2);
          linkAliases
              .computeIfAbsent(pair[0], linked -> new ArrayList<>())
              .add(pair[pair.length - 1]);
        }
        services.merge(
            name,
            new Service(layers(document, name, interpolation, 0), interpolation, base),
            (earlier, later) ->
                new Service(
                    earlier.layers.under(later.layers), earlier.interpolation, earlier.base));
      }
    }
  }

  Map<String, Service> services() {
    return services;
  }

  Set<Path> referenced() {
    return referenced.keySet();
  }

  /** The names that other services' "links" give to one. */
  List<String> linkAliases(String service) {
    return linkAliases.getOrDefault(service, List.of());
  }

  List<BlindSpot> blindSpots() {
    return blindSpots;
  }

  /** The files, weakest first, that declare or adjust a service. */
  List<Yaml> documents() {
    return documents;
  }

  /** The last definition of a top-level volume, network, config or secret. */
  Optional<Yaml> declared(String section, String name) {
    return documents.stream()
        .filter(document -> document.get(section).has(name))
        .map(document -> document.get(section, name))
        .reduce((earlier, later) -> later);
  }

  /** The file that a relative path in a node starts from. */
  SourceFile baseOf(Yaml node, Service service) {
    return overrides.contains(node.file()) ? service.base : node.file();
  }

  /** The first format had its services at the top level. */
  static Yaml servicesOf(Yaml document) {
    boolean firstFormat =
        !document.has("services")
            && !document.keys().isEmpty()
            && document.keys().stream()
                .map(document::get)
                .allMatch(
                    service -> service.get("image").text().isPresent() || service.has("build"));
    return firstFormat ? document : document.get("services");
  }

  private Layers layers(Yaml document, String name, Interpolation interpolation, int depth) {
    Yaml service = servicesOf(document).get(name);
    Layers own = new Layers(servicesOf(document).key(name), List.of(service));
    if (!service.has("extends")) {
      return own;
    }
    Yaml link = service.get("extends");
    if (depth > DEEPEST) {
      throw link.error("\"extends\" goes round in a circle, or more than " + DEEPEST + " deep");
    }
    String parent = interpolation.of(link.has("service") ? link.get("service") : link).text();
    Yaml home = link.has("file") ? read(link.get("file"), interpolation) : document;
    if (!servicesOf(home).has(parent)) {
      throw link.error(name + " extends a service that " + home.file() + " does not have");
    }
    return new Layers(
        own.key(), layers(home, parent, interpolation, depth + 1).under(own).definitions());
  }

  private void include(Yaml entry, Interpolation outer) {
    List<Yaml> paths = (entry.has("path") ? entry.get("path") : entry).itemsOrSelf();
    if (++filesIncluded > MOST_FILES) {
      throw entry.error(
          "\"include\" goes round in a circle, or names more than " + MOST_FILES + " files");
    }
    if (paths.stream().anyMatch(path -> REMOTE.matcher(outer.of(path).text()).lookingAt())) {
      blindSpots.add(
          new BlindSpot(
              "what " + entry.place("include") + " includes",
              "it is not on this machine",
              "pipe the output of docker compose config into lint -"));
    } else if (!paths.isEmpty()) {
      List<Yaml> project = paths.stream().map(path -> read(path, outer)).toList();
      SourceFile base =
          entry
              .get("project_directory")
              .text()
              .map(folder -> entry.file().inFolder(outer.of(folder).text()))
              .orElse(project.get(0).file());
      List<SourceFile> envFiles =
          entry.get("env_file").texts().stream()
              .map(path -> outer.of(path).text())
              .map(
                  path ->
                      path.equals("/dev/null") ? base.inFolder(".") : entry.file().neighbour(path))
              .toList();
      add(project, base, ComposeProject.interpolation(base, envFiles, outer));
    }
  }

  private Yaml read(Yaml path, Interpolation interpolation) {
    String named =
        interpolation
            .of(path)
            .ifKnown()
            .orElseThrow(() -> path.error("the path holds a variable that is not set"));
    SourceFile file = path.file().neighbour(named);
    return referenced.computeIfAbsent(
        file.path(),
        unread ->
            Yaml.withUniqueKeys(file).stream()
                .findFirst()
                .orElseThrow(() -> path.error("the file that it names is empty")));
  }

  /** Whether a volume is the project's own and plain, and only one service mounts it. */
  boolean isPrivate(String volume) {
    return hasOneUser(volume)
        && declared("volumes", volume)
            .filter(found -> found.keys().stream().allMatch("driver"::equals))
            .isPresent();
  }

  boolean hasOneUser(String source) {
    return volumeUses.getOrDefault(source, 0) == 1;
  }
}
