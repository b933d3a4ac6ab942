package dev.kafkaiddoctor.source.launch;

import dev.kafkaiddoctor.kafka.KafkaVersion;
import dev.kafkaiddoctor.model.FormatStep;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.Node;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.model.Setting;
import dev.kafkaiddoctor.model.container.Mount;
import dev.kafkaiddoctor.model.deployment.DeclaredKafka;
import dev.kafkaiddoctor.source.read.config.BrokerSettings;
import dev.kafkaiddoctor.text.Redactor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out the node that a container starts, from its image's profile and its command. */
public final class LaunchReader {
  private static final Pattern INVENTION =
      Pattern.compile("\\$?\\$\\([^()]*random-uuid\\s*\\)|`[^`]*random-uuid\\s*`");

  /** Where the images keep their entry scripts, with the templates and defaults that those read. */
  private static final Pattern SCRIPTS =
      Pattern.compile("(/etc/(kafka|confluent)/docker|/opt/bitnami/scripts)(/.*)?");

  private final ContainerSpec spec;
  private final KafkaImage image;
  private final Optional<KafkaVersion> version;
  private final StartCommand command;

  /** The fallback is for an image whose tag does not name the Kafka release. */
  public LaunchReader(ContainerSpec spec, KafkaImage image, Optional<KafkaVersion> fallback) {
    this.spec = spec;
    this.image = image;
    this.version =
        Images.kafka(spec.image())
            .flatMap(named -> named.versionOf(spec.image()))
            .or(() -> fallback)
            .or(() -> Images.latest(spec.image()).filter(any -> !spec.files().isWhole()));
    this.command = new StartCommand(spec, image.layout().home());
  }

  /** Empty where the container only borrows the image's tools. */
  public Optional<Launch> read(List<String> invocation) {
    Optional<String> path = command.configFileOf("kafka").filter(any -> !command.runsEntryScript());
    Optional<MountedFile> file =
        path.flatMap(spec.files()::read)
            .filter(any -> spec.files().isWhole() || !command.edits(".properties"));
    Origin home =
        file.map(MountedFile::origin)
            .filter(origin -> origin.kind() == Origin.Kind.PROPERTIES_FILE)
            .orElse(spec.container().origin().named(image.prefix()));
    return (path.isPresent() ? Optional.of(direct(path.get(), file)) : throughScript())
        .map(script -> launch(script, home, invocation));
  }

  private Launch launch(EntryScript.Result script, Origin home, List<String> invocation) {
    BrokerSettings settings =
        UnknownSettings.aboutProviders(spec.files().provided(overridden(script.settings())));
    NodeConfig config = settings.toNodeConfig(home);
    boolean formats = command.formatId().isPresent();
    Optional<FormatStep> format =
        formats ? command.formatStep(path -> isStorage(path, settings)) : script.formatStep();
    boolean invents =
        Stream.concat(
                command.formatId().flatMap(Resolved::whyUnknown).stream(),
                command.variables().unknown().values().stream())
            .anyMatch(StartCommand.INVENTED::equals);
    return new Launch(
        settings,
        new DeclaredKafka(
            spec.container().withImageVolumes(image.name(), image.layout().volumes()),
            image.name(),
            new Node(config, true, version, format, image.layout().tools(), invocation),
            image.layout().dataDir(),
            (invents ? command.missedIdVariable() : image.clusterIdVariables().stream().findFirst())
                .orElse(""),
            command.scripts().stream()
                .flatMap(file -> inventionsIn(file.origin().place(), file.text()).stream())
                .findFirst(),
            formats
                ? Optional.of(StartCommand.COMPUTED).filter(why -> format.isEmpty())
                : script.unknownClusterId(),
            script.refusals(),
            command.runsEntryScript()
                ? LostVariables.of(command.variables(), image, script)
                : List.of(),
            spec.user(image.layout().uid(), image.layout().folders())));
  }

  private EntryScript.Result direct(String path, Optional<MountedFile> file) {
    String why =
        spec.files().isWhole()
            ? "the container has no file " + path
            : "the config file that it is started with is not among these files";
    BrokerSettings settings =
        file.map(
                found ->
                    found
                        .mayHaveMore()
                        .map(
                            more -> UnknownSettings.about(found.settings(), more, spec.container()))
                        .orElseGet(found::settings))
            .orElseGet(
                () ->
                    UnknownSettings.about(
                        overridden(BrokerSettings.of(Map.of())), why, spec.container()));
    return new EntryScript.Result(settings, Optional.empty(), Optional.empty(), List.of());
  }

  private Optional<EntryScript.Result> throughScript() {
    if (image.name().equals(Images.OTHER.name())
        || (spec.files().isWhole() && !command.runsEntryScript())) {
      return Optional.empty();
    }
    Optional<MountedFile> file =
        image.layout().mountedConfigs().stream()
            .filter(
                path ->
                    !spec.files().isWhole()
                        || spec.container()
                            .mountOf(path)
                            .filter(mount -> mount.kind() != Mount.Kind.ANONYMOUS)
                            .isPresent())
            .flatMap(path -> spec.files().read(path).stream())
            .findFirst();
    Optional<String> unread =
        file.flatMap(MountedFile::mayHaveMore).or(() -> unreadSource(file.isPresent()));
    Variables variables = new Variables();
    variables.addAll(command.variables());
    if (unread.isPresent()
        && image.clusterIdVariables().stream().allMatch(name -> variables.lookUp(name).isEmpty())
        && variables.lookUp("ZOOKEEPER_CONNECT").isEmpty()) {
      image.clusterIdVariables().forEach(name -> variables.setUnknown(name, unread.get()));
    }
    EntryScript.Result script =
        image.follow(
            new EntryScript(
                image,
                version,
                variables.known(),
                variables.unknown(),
                file.map(MountedFile::settings),
                spec.files()));
    if (!command.runsEntryScript() && !looksLikeServer(script.settings())) {
      return Optional.empty();
    }
    BrokerSettings predicted =
        unread
            .map(why -> UnknownSettings.about(script.settings(), why, spec.container()))
            .orElse(script.settings());
    return Optional.of(
        new EntryScript.Result(
            unread.isEmpty() && predicted.unknown().isEmpty()
                ? predicted
                : asLastWritten(predicted),
            script.formatStep(),
            script.unknownClusterId(),
            unread.isPresent() || command.edits("/docker/") ? List.of() : script.refusals()));
  }

  /** What a script computes shows only in the file that the last start left behind. */
  private BrokerSettings asLastWritten(BrokerSettings predicted) {
    return spec.files()
        .leftByLastStart(image.layout().configFile())
        .map(MountedFile::properties)
        .map(
            written -> {
              written.replaceAll(
                  (key, actual) ->
                      Optional.ofNullable(predicted.settings().get(key))
                          .filter(expected -> expected.value().equals(actual.value()))
                          .orElse(
                              new Setting(
                                  actual.value(),
                                  spec.container().origin().named(image.variableFor(key)))));
              return BrokerSettings.of(written);
            })
        .orElse(predicted);
  }

  private boolean looksLikeServer(BrokerSettings settings) {
    return Stream.of(Keys.PROCESS_ROLES, Keys.ADVERTISED_LISTENERS, Keys.LISTENERS)
            .anyMatch(key -> UnknownSettings.isDeclared(settings, key))
        && command.configFileOf("zookeeper").isEmpty()
        && !StartCommand.runsClient(spec);
  }

  private Optional<String> unreadSource(boolean configWasRead) {
    if (!command.runsEntryScript()
        || command.edits(".properties")
        || (image.prefix().isEmpty() && !configWasRead)) {
      return Optional.of("the container's command may set it");
    }
    // A data volume further up covers the config path too, and as a rule holds no config.
    return image.layout().mountedConfigs().stream()
        .filter(path -> !configWasRead && !spec.files().isWhole() && !spec.files().isBlank(path))
        .filter(
            path ->
                spec.container()
                    .mountOf(path)
                    .filter(mount -> mount.kind() != Mount.Kind.ANONYMOUS)
                    .filter(mount -> mount.target().length() >= path.lastIndexOf('/'))
                    .isPresent())
        .findFirst()
        .map(path -> "the file mounted at " + path + " is not among these files")
        .or(command.variables()::unreadSource)
        .or(
            () ->
                spec.container().mounts().stream()
                    .map(Mount::target)
                    .filter(SCRIPTS.asMatchPredicate())
                    .findFirst()
                    .map(path -> "what is mounted at " + path + " changes how the image starts"));
  }

  /** A marker file anywhere else is gone with the container, while the storage is not. */
  private boolean isStorage(String path, BrokerSettings settings) {
    return spec.container().keeps(path)
        || new NodeConfig(settings.settings(), Map.of(), spec.commandOrigin())
            .allDirs().stream().anyMatch(dir -> Mount.contains(dir, path));
  }

  private BrokerSettings overridden(BrokerSettings base) {
    Variables overrides = command.overrides();
    Map<String, Setting> settings = new LinkedHashMap<>(base.settings());
    Map<String, String> unknown = new LinkedHashMap<>(base.unknown());
    settings.putAll(overrides.known());
    unknown.keySet().removeAll(overrides.known().keySet());
    unknown.putAll(overrides.unknown());
    return new BrokerSettings(settings, unknown);
  }

  /** Each command substitution that makes an ID. Its line is quoted only up to there. */
  public static List<Setting> inventionsIn(String file, String content) {
    List<Setting> found = new ArrayList<>();
    List<String> lines = content.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      Matcher invention = INVENTION.matcher(lines.get(i));
      if (invention.find() && !lines.get(i).strip().startsWith("#")) {
        String before = lines.get(i).substring(0, invention.start());
        boolean secret = Redactor.mayHoldSecret(before);
        String shown = (secret ? "" : before) + invention.group();
        found.add(
            new Setting(
                invention.group(),
                new Origin(
                    Origin.Kind.DEPLOYMENT_FILE,
                    file,
                    i + 1,
                    "the invented ID to the stored one",
                    shown)));
      }
    }
    return found;
  }
}
