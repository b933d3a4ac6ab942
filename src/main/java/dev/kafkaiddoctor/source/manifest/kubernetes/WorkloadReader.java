package dev.kafkaiddoctor.source.manifest.kubernetes;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.kafkaiddoctor.kafka.Numbers;
import dev.kafkaiddoctor.model.Setting;
import dev.kafkaiddoctor.model.container.Mount;
import dev.kafkaiddoctor.model.deployment.BlindSpot;
import dev.kafkaiddoctor.model.deployment.DeclaredContainer;
import dev.kafkaiddoctor.model.deployment.DeclaredPod;
import dev.kafkaiddoctor.model.deployment.Insertions;
import dev.kafkaiddoctor.model.deployment.Platform;
import dev.kafkaiddoctor.model.deployment.Reachability;
import dev.kafkaiddoctor.source.launch.ContainerSpec;
import dev.kafkaiddoctor.source.launch.MountedFile;
import dev.kafkaiddoctor.source.manifest.yaml.Yaml;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a Pod, a StatefulSet, a Deployment or one of their kin into containers. */
record WorkloadReader(Yaml resource, Resources resources) {
  private static final int MOST_REPLICAS = 100;
  private static final Pattern KIND_SUFFIX =
      Pattern.compile("-(deployment|deploy|depl|statefulset|sts)$");
  private static final Pattern SCRIPT = Pattern.compile("/[^\\s;&]*\\.sh\\b");
  private static final Pattern HANDS_OVER = Pattern.compile("\\bch(own|mod)\\s");
  private static final Pattern REMOVES_LOST_AND_FOUND =
      Pattern.compile("\\b(rm|rmdir|find)\\s[^\\n;&|]*lost\\\\?[+*]");

  static Yaml templateOf(Yaml resource) {
    return Resources.kindOf(resource).equals("Pod") ? resource : resource.get("spec", "template");
  }

  /** Those under "containers" or "initContainers", for each replica. */
  List<ContainerSpec> containers(String section) {
    return containers(templateOf(resource).get("spec", section).items());
  }

  private List<ContainerSpec> containers(List<Yaml> written) {
    Yaml spec = resource.get("spec");
    int replicas = replicas();
    int first = spec.get("ordinals", "start").text().flatMap(Numbers::parse).orElse(0);
    return IntStream.range(0, Math.min(replicas, MOST_REPLICAS))
        .mapToObj(index -> new PodReplica(resource, templateOf(resource), first + index))
        .flatMap(pod -> written.stream().map(container -> container(pod, container, replicas > 1)))
        .toList();
  }

  /** None where a template is to fill the number in. */
  private int replicas() {
    Yaml written = resource.get("spec", "replicas");
    return written.text().isEmpty() && written.keys().isEmpty()
        ? 1
        : Numbers.parse(written.textOrEmpty()).orElse(0);
  }

  /** What its init containers and its lifecycle hooks run. */
  Stream<ContainerSpec> helpers() {
    Stream<ContainerSpec> hooks =
        templateOf(resource).get("spec", "containers").items().stream()
            .flatMap(
                container ->
                    container.get("lifecycle").values().stream()
                        .map(hook -> hook.get("exec", "command"))
                        .flatMap(
                            command ->
                                containers(List.of(container)).stream()
                                    .map(
                                        spec ->
                                            new ContainerSpec(
                                                spec.container(),
                                                spec.image(),
                                                spec.variables(),
                                                command.texts(),
                                                List.of(),
                                                command.place("command"),
                                                spec.workingDir(),
                                                spec.files()))));
    return Stream.concat(containers("initContainers").stream(), hooks);
  }

  private ContainerSpec container(PodReplica pod, Yaml container, boolean replicated) {
    PodEnvironment environment = new PodEnvironment(pod, container, resources);
    PodMounts mounts = new PodMounts(pod, container, environment, resources);
    String suffix =
        pod.spec().get("containers").items().size() > 1
            ? "/" + container.get("name").textOrEmpty()
            : "";
    String workload = Resources.nameOf(resource);
    String namespace = Resources.namespaceOf(resource);
    String scripts = scripts(pod, mounts);
    DeclaredPod declared = declared(pod, container, mounts, scripts);
    List<Mount> all = mounts.all();
    return new ContainerSpec(
        new DeclaredContainer(
            workload + suffix,
            (replicated ? pod.name() : workload) + suffix,
            Platform.KUBERNETES,
            container.get("image").place(workload),
            all,
            new Reachability(
                new PodNetwork(pod, resources).names(declared.services()),
                namespace,
                namespace + "/" + pod.name(),
                Optional.empty(),
                Set.of(),
                false,
                Optional.of(declared)),
            Set.of(),
            resources.isLive()
                ? Insertions.NONE
                : PodInsertions.of(pod, container, replicated, resources)),
        container.get("image").textOrEmpty(),
        environment.variables(),
        environment.words("command"),
        environment.words("args"),
        container.get(container.has("args") ? "args" : "command").place("command"),
        container.get("workingDir").textOrEmpty(),
        mounts::file,
        Optional.of(
                new ContainerSpec.Written(
                    container.get("image").setting("image"),
                    !container.get("imagePullPolicy").textOrEmpty().equals("Never"),
                    container
                        .get("securityContext", "runAsUser")
                        .text()
                        .orElse(pod.spec().get("securityContext", "runAsUser").textOrEmpty()),
                    all.stream()
                        .filter(
                            mount ->
                                mount.kind() == Mount.Kind.CLAIM
                                    && declared.fsGroup().present().isEmpty()
                                    && !HANDS_OVER.matcher(scripts).find())
                        .map(Mount::target)
                        .collect(toSet())))
            .filter(any -> !resources.isLive()));
  }

  /** All that the pod runs before the server in a container. */
  private String scripts(PodReplica pod, PodMounts mounts) {
    String command = String.join(" ", mounts.environment().command());
    Stream<String> called =
        SCRIPT
            .matcher(command)
            .results()
            .flatMap(path -> mounts.storedFile(path.group()).stream().map(MountedFile::text));
    return Stream.of(InitScript.texts(pod, resources), Stream.of(command), called)
        .flatMap(texts -> texts)
        .collect(joining("\n"));
  }

  private DeclaredPod declared(PodReplica pod, Yaml container, PodMounts mounts, String scripts) {
    PodNetwork network = new PodNetwork(pod, resources);
    Yaml spec = resource.get("spec");
    return new DeclaredPod(
        pod.name(),
        pod.isStateful(),
        network.ownNames(),
        network.services(),
        network.probes(container),
        pod.isStateful() && !spec.get("podManagementPolicy").is("Parallel"),
        REMOVES_LOST_AND_FOUND.matcher(scripts).find(),
        idleClaims(pod),
        mounts.emptyDirs(),
        PodInsertions.field(pod.spec(), "enableServiceLinks"),
        PodInsertions.field(spec, "podManagementPolicy"),
        PodInsertions.field(pod.spec(), "securityContext", "fsGroup"),
        PodInsertions.strategy(resource));
  }

  private List<Setting> idleClaims(PodReplica pod) {
    Stream<Yaml> templates =
        resource.get("spec", "volumeClaimTemplates").items().stream()
            .map(claim -> claim.get("metadata", "name"));
    Stream<Yaml> volumes =
        pod.spec().get("volumes").items().stream()
            .filter(volume -> volume.has("persistentVolumeClaim"))
            .map(volume -> volume.get("name"));
    Stream<Setting> unmounted =
        Stream.concat(templates, volumes)
            .filter(
                name ->
                    pod.spec().get("containers").items().stream()
                        .allMatch(
                            container ->
                                container
                                    .get("volumeMounts")
                                    .named(name.textOrEmpty())
                                    .isMissing()))
            .map(name -> name.setting("name"));
    String workload = KIND_SUFFIX.matcher(Resources.nameOf(resource)).replaceFirst("");
    Stream<Setting> unused =
        resources.unusedClaims().stream()
            .filter(
                claim ->
                    Resources.areNeighbours(claim, resource)
                        && Resources.nameOf(claim)
                            .matches(
                                "(data-)?"
                                    + Pattern.quote(workload)
                                    + "(-(data|pvc?|claim|storage|volume|logs?)\\d*)*"))
            .map(claim -> claim.get("metadata", "name").setting("PersistentVolumeClaim"));
    return Stream.concat(unmounted, unused).toList();
  }

  Optional<BlindSpot> scaledToZero() {
    return Optional.of(resource)
        .filter(
            any ->
                replicas() == 0
                    && templateOf(resource).get("spec", "containers").items().stream()
                        .anyMatch(
                            container ->
                                container
                                        .get("image")
                                        .textOrEmpty()
                                        .matches(".*(kafka|cp-server).*")
                                    || container.get("name").textOrEmpty().matches("kafka|broker")))
        .map(
            any ->
                new BlindSpot(
                    "the "
                        + Resources.kindOf(resource)
                        + " "
                        + Resources.nameOf(resource)
                        + " ("
                        + resource.get("kind").place("")
                        + ")",
                    resource.get("spec", "replicas").is("0")
                        ? "it has no replicas"
                        : "its number of replicas is a placeholder",
                    "lint it with the number that it is scaled to"));
  }
}
