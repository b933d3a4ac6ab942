package dev.kafkaiddoctor.source.manifest.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.kafkaiddoctor.model.Cores;
import dev.kafkaiddoctor.model.Setting;
import dev.kafkaiddoctor.model.deployment.BlindSpot;
import dev.kafkaiddoctor.model.deployment.NameIndex;
import dev.kafkaiddoctor.model.deployment.OperatedCluster;
import dev.kafkaiddoctor.source.launch.ContainerSpec;
import dev.kafkaiddoctor.source.launch.Variables;
import dev.kafkaiddoctor.source.manifest.yaml.Yaml;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Manifests that are applied together, so that one may refer to another. */
public final class Resources {
  private final Map<String, List<Yaml>> byKind = new LinkedHashMap<>();
  private final NameIndex<Yaml> byName = new NameIndex<>();
  private final NameIndex<Yaml> servicesByLabel = new NameIndex<>();

  private final Map<String, String> refused = new HashMap<>();
  private final boolean live;
  private volatile @Nullable List<Yaml> unusedClaims;
  private volatile @Nullable Boolean namesStorageClass;

  public Resources() {
    this(false);
  }

  private Resources(boolean live) {
    this.live = live;
  }

  /** Objects that the API server gave: their status is known, and Secrets are read. */
  public static Resources live(List<Yaml> objects) {
    Resources resources = new Resources(true);
    objects.forEach(resources::add);
    return resources;
  }

  public static List<Yaml> in(List<Yaml> documents) {
    return documents.stream().flatMap(document -> in(document).stream()).toList();
  }

  /** The resources of a document: itself, or the items of a List or of OpenShift's Template. */
  public static List<Yaml> in(Yaml document) {
    if (document.get("kind").textOrEmpty().endsWith("List")) {
      return document.get("items").items();
    }
    if (kindOf(document).equals("Template") && document.has("objects")) {
      return document.get("objects").items();
    }
    return document.has("kind") && (document.has("metadata") || document.has("apiVersion"))
        ? List.of(document)
        : List.of();
  }

  /** A file that declares a workload again is an alternative to the others, not an addition. */
  public boolean clashesWith(List<Yaml> resources) {
    return resources.stream()
        .filter(resource -> !kindOf(resource).equals("Namespace"))
        .anyMatch(
            resource ->
                !byName
                    .exactly(kindOf(resource) + "/" + nameOf(resource), namespaceOf(resource))
                    .isEmpty());
  }

  public void add(Yaml resource) {
    byKind.computeIfAbsent(kindOf(resource), kind -> new ArrayList<>()).add(resource);
    byName.add(kindOf(resource) + "/" + nameOf(resource), namespaceOf(resource), resource);
    Yaml selector = resource.get("spec", "selector");
    if (kindOf(resource).equals("Service")) {
      labels(selector)
          .findFirst()
          .ifPresent(label -> servicesByLabel.add(label, namespaceOf(resource), resource));
    }
  }

  /** Those of every kind that runs pods for good, so not a Job's. */
  public List<ContainerSpec> containers() {
    List<Yaml> workloads = workloads().filter(resource -> !kindOf(resource).equals("Job")).toList();
    return Cores.map(workloads, this::containersOf).stream().flatMap(List::stream).toList();
  }

  private Stream<Yaml> workloads() {
    return all()
        .filter(
            resource ->
                !WorkloadReader.templateOf(resource).get("spec", "containers").items().isEmpty());
  }

  /** The init containers and lifecycle hooks of all workloads. */
  public List<ContainerSpec> helpers() {
    return workloads().flatMap(resource -> new WorkloadReader(resource, this).helpers()).toList();
  }

  /** Those of a Pod, or of every replica of a workload. */
  public List<ContainerSpec> containersOf(Yaml workload) {
    return new WorkloadReader(workload, this).containers("containers");
  }

  public List<ContainerSpec> initContainersOf(Yaml workload) {
    return new WorkloadReader(workload, this).containers("initContainers");
  }

  /** The resources that have an operator or a chart run Kafka in ways that they do not show. */
  public List<BlindSpot> unread() {
    return all()
        .flatMap(
            resource ->
                OperatorResources.blindSpot(resource)
                    .or(() -> new WorkloadReader(resource, this).scaledToZero())
                    .stream())
        .toList();
  }

  Stream<Yaml> all() {
    return byKind.values().stream().flatMap(List::stream);
  }

  /** Notes an object that the API server did not give, although it may exist. */
  public void refused(String kind, String name, String why) {
    refused.put(kind + "/" + name, why);
  }

  /** The bytes that a live pod's container finds at a path, from a Secret or a ConfigMap. */
  public Optional<byte[]> mountedBytes(Yaml livePod, String containerName, String path) {
    PodReplica pod = new PodReplica(livePod, livePod, 0);
    Yaml container = pod.spec().get("containers").named(containerName);
    return new PodMounts(pod, container, new PodEnvironment(pod, container, this), this)
        .bytes(path);
  }

  boolean isKnownAbsent(String kind, String name) {
    return live && !refused.containsKey(kind + "/" + name);
  }

  boolean isLive() {
    return live;
  }

  /** The entries of a ConfigMap or a Secret. Those of a Secret in a file are all unknown. */
  Optional<Variables> entries(String kind, String name, Yaml neighbour) {
    return find(kind, name, neighbour)
        .map(
            found -> {
              Variables entries = new Variables();
              Yaml data = found.get("data");
              if (kind.equals("ConfigMap")) {
                data.keys().forEach(key -> entries.set(key, data.get(key).setting(key)));
              } else if (live) {
                data.keys()
                    .forEach(
                        key ->
                            entries.set(
                                key,
                                new Setting(
                                    new String(
                                        Base64.getMimeDecoder().decode(data.get(key).textOrEmpty()),
                                        UTF_8),
                                    data.get(key).place(key))));
              } else {
                Stream.of(data, found.get("stringData"))
                    .flatMap(section -> section.keys().stream())
                    .forEach(key -> entries.setUnknown(key, whyUnread(kind, name)));
              }
              return entries;
            });
  }

  String whyUnread(String kind, String name) {
    if (live) {
      return refused.getOrDefault(
          kind + "/" + name, "the " + kind + " " + name + " is missing or lacks that key");
    }
    return kind.equals("Secret")
        ? "it is in the Secret " + name + ", and Secrets are never read"
        : "the ConfigMap " + name + " is not among these files";
  }

  public List<OperatedCluster> operated() {
    return Stream.concat(
            new StrimziReader(this).clusters().stream(),
            all().flatMap(resource -> OtherOperators.read(resource).stream()))
        .toList();
  }

  List<Yaml> ofKind(String kind) {
    return byKind.getOrDefault(kind, List.of());
  }

  Optional<Yaml> find(String kind, String name, Yaml neighbour) {
    return byName.find(kind + "/" + name, namespaceOf(neighbour)).stream().findFirst();
  }

  List<Yaml> servicesSelecting(Set<String> labels, Yaml workload) {
    return labels.stream()
        .sorted()
        .flatMap(label -> servicesByLabel.find(label, namespaceOf(workload)).stream())
        .filter(service -> labels(service.get("spec", "selector")).allMatch(labels::contains))
        .toList();
  }

  /** A manifest with no namespace goes to whichever one it is applied in. */
  static boolean areNeighbours(Yaml one, Yaml other) {
    return namespaceOf(one).isEmpty()
        || namespaceOf(other).isEmpty()
        || namespaceOf(one).equals(namespaceOf(other));
  }

  static String kindOf(Yaml resource) {
    return resource.get("kind").textOrEmpty();
  }

  static String nameOf(Yaml resource) {
    return resource.get("metadata", "name").textOrEmpty();
  }

  static String namespaceOf(Yaml resource) {
    return resource.get("metadata", "namespace").textOrEmpty();
  }

  static Stream<String> labels(Yaml mapping) {
    return mapping.keys().stream().map(key -> key + "=" + mapping.get(key).textOrEmpty());
  }

  /** The PersistentVolumeClaims that no pod among the files refers to. */
  List<Yaml> unusedClaims() {
    if (unusedClaims == null) {
      Set<String> used =
          all()
              .flatMap(
                  resource ->
                      WorkloadReader.templateOf(resource).get("spec", "volumes").items().stream())
              .map(volume -> volume.get("persistentVolumeClaim", "claimName").textOrEmpty())
              .collect(toSet());
      unusedClaims =
          ofKind("PersistentVolumeClaim").stream()
              .filter(claim -> !live && !used.contains(nameOf(claim)))
              .toList();
    }
    return unusedClaims;
  }

  /** Whether a claim or a claim template says which storage class it wants. */
  boolean namesStorageClass() {
    if (namesStorageClass == null) {
      namesStorageClass =
          Stream.concat(
                  ofKind("PersistentVolumeClaim").stream(),
                  ofKind("StatefulSet").stream()
                      .flatMap(set -> set.get("spec", "volumeClaimTemplates").items().stream()))
              .anyMatch(claim -> claim.get("spec", "storageClassName").text().isPresent());
    }
    return namesStorageClass;
  }

  /** The names of all pods' volumes and claim templates. */
  public List<String> volumeNames() {
    return workloads()
        .flatMap(
            resource ->
                Stream.concat(
                    WorkloadReader.templateOf(resource).get("spec", "volumes").items().stream()
                        .map(volume -> volume.get("name").textOrEmpty()),
                    resource.get("spec", "volumeClaimTemplates").items().stream()
                        .map(Resources::nameOf)))
        .toList();
  }
}
