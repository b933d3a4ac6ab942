package dev.kafkaiddoctor.source.manifest;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import dev.kafkaiddoctor.model.Cores;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.model.Setting;
import dev.kafkaiddoctor.model.container.Mount;
import dev.kafkaiddoctor.model.deployment.BlindSpot;
import dev.kafkaiddoctor.model.deployment.DeclaredClient;
import dev.kafkaiddoctor.model.deployment.DeclaredContainer;
import dev.kafkaiddoctor.model.deployment.DeclaredServer;
import dev.kafkaiddoctor.model.deployment.DeclaredStack;
import dev.kafkaiddoctor.model.deployment.DeclaredZooKeeper;
import dev.kafkaiddoctor.model.deployment.Deletion;
import dev.kafkaiddoctor.model.deployment.OperatedCluster;
import dev.kafkaiddoctor.model.deployment.Platform;
import dev.kafkaiddoctor.source.launch.ContainerSpec;
import dev.kafkaiddoctor.source.launch.ImageReference;
import dev.kafkaiddoctor.source.launch.Images;
import dev.kafkaiddoctor.source.launch.KafkaImage;
import dev.kafkaiddoctor.source.launch.Launch;
import dev.kafkaiddoctor.source.launch.LaunchReader;
import dev.kafkaiddoctor.source.launch.Placeholders;
import dev.kafkaiddoctor.source.launch.StartCommand;
import dev.kafkaiddoctor.source.launch.Variables;
import dev.kafkaiddoctor.source.launch.ZooKeeperLaunch;
import dev.kafkaiddoctor.source.manifest.compose.ComposeProject;
import dev.kafkaiddoctor.source.manifest.kubernetes.Resources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts a stack's containers into Kafka nodes, ZooKeeper servers and the rest. */
final class StackReader {
  private static final Pattern SERVER_NAME =
      Pattern.compile(
          "(?i)(.*[/_-])?(k8s)?(kafka|zookeeper|zk|cp-server|fast-data-dev)([_-]?(kraft|broker|controller|server|native|cluster|node|ssl|sasl|docker|k8s|kubernetes|\\d[\\d.]*))*");
  private static final Pattern TOOL_NAME =
      Pattern.compile(
          "(?i)(?<![a-z])(exporter|jmx|ui|console|connect|client|producer|consumer|source|sink|processor|init|setup|wait|topics?|flink|spark)(?![a-z])");
  private static final Pattern SERVER_VARIABLE =
      Pattern.compile(
          "KAFKA_(CFG_)?(PROCESS_ROLES|ADVERTISED_\\w+|BROKER_ID|NODE_ID|LISTENERS|LOG_DIRS)|ZOO_MY_ID|ZOO_SERVERS|ZOOKEEPER_CLIENT_PORT");
  private static final Pattern SERVER_COMMAND =
      Pattern.compile("(kafka|zookeeper)-server-start|zkServer\\.sh +start|kafka\\.Kafka\\b");
  private static final Pattern BOOTSTRAP_VARIABLE =
      Pattern.compile("(?i).*(BOOTSTRAP|BROKER|KAFKA.*(SERVER|HOST|URL|ADDR)).*");
  private static final Pattern ADDRESSES =
      Pattern.compile("(?:(?:\\w++://)?[\\w.-]++:\\d{1,5}+(?:, *+|$))++");

  private static final Pattern FILE_PATH =
      Pattern.compile(
          "(?<![\\w./-])/[\\w./-]+\\.(?:jar|ya?ml|conf|config|jks|p12|pem|keytab|sh|xml|json|properties)\\b");

  /** The server is absent for any other container, and unavailable for one that may hide one. */
  private record Sorted(ContainerSpec spec, Observed<? extends DeclaredServer> server) {}

  private final Deployments.Options options;
  private final List<String> invocation;
  private final List<DeclaredServer> members = new ArrayList<>();
  private final List<DeclaredClient> clients = new ArrayList<>();
  private final Set<String> otherNames = new HashSet<>();
  private final Set<Integer> otherPorts = new HashSet<>();
  private final Set<String> volumeNames = new HashSet<>();
  private final Set<Mount> toolMounts = new HashSet<>();
  private final Set<Setting> images = new LinkedHashSet<>();
  private final List<Deletion> deletions = new ArrayList<>();
  private final Set<String> sharedNetworks = new HashSet<>();
  private final Set<BlindSpot> blindSpots = new LinkedHashSet<>();

  StackReader(Deployments.Options options, List<String> invocation) {
    this.options = options;
    this.invocation = invocation;
  }

  DeclaredStack read(String site, ComposeProject project) {
    blindSpots.addAll(project.blindSpots());
    sharedNetworks.addAll(project.sharedNetworks());
    volumeNames.addAll(project.volumeNames());
    return read(site, project.containers(), List.of());
  }

  DeclaredStack read(String site, Resources resources) {
    blindSpots.addAll(resources.unread());
    volumeNames.addAll(resources.volumeNames());
    resources.helpers().forEach(helper -> deletions.addAll(StartCommand.deletionsOf(helper)));
    return read(site, resources.containers(), resources.operated());
  }

  private DeclaredStack read(
      String site, List<ContainerSpec> containers, List<OperatedCluster> operated) {
    for (Sorted sorted : Cores.map(containers, this::sort)) {
      ContainerSpec spec = sorted.spec;
      spec.container().mounts().forEach(mount -> volumeNames.add(mount.source()));
      spec.written()
          .filter(ContainerSpec.Written::isPulled)
          .ifPresent(written -> images.add(written.image()));
      deletions.addAll(StartCommand.deletionsOf(spec));
      sorted.server.ifUnavailable().ifPresent(gap -> blind(spec, gap.why(), gap.how()));
      sorted
          .server
          .ifSeen()
          .ifPresentOrElse(server -> addServer(server, spec), () -> addOther(spec));
    }
    Map<String, Long> users =
        containers.stream()
            .flatMap(
                spec ->
                    spec.container().mounts().stream()
                        .map(mount -> List.of(mount.source(), spec.container().workload())))
            .distinct()
            .collect(groupingBy(use -> use.get(0), counting()));
    members.stream()
        .flatMap(member -> member.container().mounts().stream())
        .filter(mount -> users.getOrDefault(mount.source(), 0L) > 1)
        .forEach(toolMounts::add);
    return new DeclaredStack(
        site,
        members,
        operated,
        new DeclaredStack.Others(otherNames, otherPorts, clients),
        volumeNames,
        toolMounts,
        List.copyOf(images),
        deletions,
        sharedNetworks,
        List.copyOf(blindSpots),
        invocation);
  }

  private Sorted sort(ContainerSpec spec) {
    forgetPlaceholders(spec);
    return new Sorted(spec, member(renamed(spec)));
  }

  private ContainerSpec renamed(ContainerSpec spec) {
    return new ContainerSpec(
        spec.container(),
        options.images().resolve(spec.image()),
        spec.variables(),
        spec.entrypoint(),
        spec.command(),
        spec.commandOrigin(),
        spec.workingDir(),
        spec.files(),
        spec.written());
  }

  /** Compose has already replaced each ${NAME} that is meant for it. */
  private static void forgetPlaceholders(ContainerSpec spec) {
    Variables variables = spec.variables();
    Predicate<String> isVariable =
        name ->
            spec.container().platform() == Platform.COMPOSE
                || name.equals("HOSTNAME")
                || variables.lookUp(name).filter(value -> !value.text().contains("$")).isPresent();
    variables.known().entrySet().stream()
        .filter(variable -> Placeholders.in(variable.getValue().value(), isVariable))
        .map(Map.Entry::getKey)
        .toList()
        .forEach(name -> variables.setUnknown(name, Placeholders.WHY));
  }

  private void addServer(DeclaredServer server, ContainerSpec spec) {
    members.add(server);
    Stream.of(
            spec.variables().known().values().stream().map(Setting::value),
            spec.entrypoint().stream(),
            spec.command().stream())
        .flatMap(texts -> texts)
        .flatMap(text -> FILE_PATH.matcher(text).results())
        .flatMap(file -> spec.container().mountOf(file.group()).stream())
        .forEach(toolMounts::add);
    spec.container().mountOf(spec.workingDir()).ifPresent(toolMounts::add);
  }

  private void addOther(ContainerSpec spec) {
    spec.container()
        .network()
        .published()
        .orElse(List.of())
        .forEach(mapping -> mapping.outerPorts().forEach(otherPorts::add));
    otherNames.addAll(spec.container().network().names());
    spec.variables()
        .known()
        .forEach(
            (name, setting) -> {
              if (BOOTSTRAP_VARIABLE.matcher(name).matches()
                  && ADDRESSES.matcher(setting.value()).matches()) {
                clients.add(new DeclaredClient(spec.container(), setting));
              }
            });
  }

  private Observed<? extends DeclaredServer> member(ContainerSpec spec) {
    Optional<KafkaImage> kafka = Images.kafka(spec.image());
    if (kafka.isEmpty() && Images.zooKeeper(spec.image()).isEmpty()) {
      return ofUnknownImage(spec);
    }
    Observed<DeclaredZooKeeper> zooKeeper = ZooKeeperLaunch.of(spec);
    if (kafka.isEmpty() || !zooKeeper.isAbsent()) {
      return zooKeeper;
    }
    Optional<Launch> launch =
        new LaunchReader(spec, kafka.get(), options.version()).read(invocation);
    if (launch.isEmpty()
        && (!StartCommand.runsClient(spec)
            || spec.variables().known().entrySet().stream()
                .anyMatch(
                    variable ->
                        variable.getKey().endsWith("_LISTENERS")
                            && variable.getValue().value().contains("://")))) {
      return Observed.unavailable(
          "its command does not show that it starts Kafka", "run diagnose on the container");
    }
    return launch.isPresent() ? Observed.seen(launch.get().kafka()) : Observed.absent();
  }

  private static Observed<DeclaredServer> ofUnknownImage(ContainerSpec spec) {
    List<String> names =
        List.of(ImageReference.parse(spec.image()).path(), spec.container().workload());
    boolean mayBeServer =
        (names.stream().anyMatch(SERVER_NAME.asMatchPredicate())
                && names.stream().noneMatch(TOOL_NAME.asPredicate()))
            || Stream.concat(spec.entrypoint().stream(), spec.command().stream())
                .anyMatch(SERVER_COMMAND.asPredicate())
            || spec.variables().known().keySet().stream()
                .anyMatch(SERVER_VARIABLE.asMatchPredicate());
    if (!mayBeServer) {
      return Observed.absent();
    }
    return spec.image().contains("${")
        ? Observed.unavailable(
            "its image " + spec.image() + " is not resolved",
            "set the variable, or pass --env-file")
        : Observed.unavailable(
            spec.image().isEmpty()
                ? "it names no image"
                : "the image " + spec.image() + " has no profile",
            "say which known image it is with --image=NAME=KNOWN, or run diagnose on the"
                + " container");
  }

  private void blind(ContainerSpec spec, String why, String how) {
    DeclaredContainer container = spec.container();
    blindSpots.add(
        new BlindSpot(
            "the container " + container.workload() + " (" + container.origin() + ")", why, how));
  }
}
