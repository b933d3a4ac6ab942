package dev.kafkaiddoctor.source.manifest.kubernetes;

import dev.kafkaiddoctor.model.deployment.DeclaredPod;
import dev.kafkaiddoctor.model.deployment.Insertion;
import dev.kafkaiddoctor.model.deployment.Insertions;
import dev.kafkaiddoctor.source.manifest.yaml.Yaml;
import dev.kafkaiddoctor.source.manifest.yaml.YamlInsertions;
import dev.kafkaiddoctor.source.manifest.yaml.YamlInsertions.Item;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds where a variable, a mount or a claim can be added to a workload. */
final class PodInsertions {
  private static final String CLAIM_SPEC =
      "spec:\n  accessModes: [ReadWriteOnce]\n  resources:\n    requests:\n      storage: 10Gi";
  private static final Item VARIABLE =
      new Item("- name: %s\n  value: \"%s\"", "{name: %s, value: \"%s\"}");
  private static final Item MOUNT =
      new Item("- name: %s\n  mountPath: %s", "{name: %s, mountPath: %s}");
  private static final Item TEMPLATE =
      new Item(
          "- metadata:\n    name: %s\n" + CLAIM_SPEC.indent(2).stripTrailing(),
          "{metadata: {name: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests:"
              + " {storage: 10Gi}}}}");

  private PodInsertions() {}

  static Insertions of(PodReplica pod, Yaml container, boolean replicated, Resources resources) {
    // Where claims name their class there may be no default one, and a new claim would never bind.
    return new Insertions(
        YamlInsertions.into(container, "env", VARIABLE),
        YamlInsertions.into(container, "volumeMounts", MOUNT),
        resources.namesStorageClass() ? List.of() : claim(pod, replicated));
  }

  private static List<Insertion> claim(PodReplica pod, boolean replicated) {
    if (pod.isStateful()) {
      return YamlInsertions.into(pod.workload().get("spec"), "volumeClaimTemplates", TEMPLATE)
          .stream()
          .toList();
    }
    return replicated ? List.of() : ownClaim(pod);
  }

  static DeclaredPod.Field field(Yaml mapping, String name) {
    return field(name, mapping.get(name), name, () -> YamlInsertions.atEnd(mapping, Item.FIELD));
  }

  private static DeclaredPod.Field field(
      String path, Yaml value, String name, Supplier<Optional<Insertion>> place) {
    return value.text().isPresent()
        ? new DeclaredPod.Field(path, Optional.of(value.setting(name)), Optional.empty())
        : new DeclaredPod.Field(path, Optional.empty(), place.get());
  }

  /** The same inside a section, which is added if it is missing. */
  static DeclaredPod.Field field(Yaml mapping, String section, String name) {
    return field(
        section + "." + name,
        mapping.get(section, name),
        name,
        () -> YamlInsertions.into(mapping, section, Item.FIELD));
  }

  /** Kubernetes refuses Recreate beside a rollingUpdate section, so there no edit is known. */
  static Optional<DeclaredPod.Field> strategy(Yaml workload) {
    Yaml strategy = workload.get("spec", "strategy");
    Yaml rolling = strategy.get("rollingUpdate");
    if (!Resources.kindOf(workload).equals("Deployment")
        || strategy.get("type").is("Recreate")
        || rolling.get("maxUnavailable").textOrEmpty().matches("[1-9]\\d*|100%")
        || rolling.get("maxSurge").textOrEmpty().matches("0%?")) {
      return Optional.empty();
    }
    return Optional.of(
        rolling.isMissing()
            ? field(workload.get("spec"), "strategy", "type")
            : new DeclaredPod.Field("strategy.type", Optional.empty(), Optional.empty()));
  }

  /** Only a StatefulSet has templates. A single pod gets a claim in a document of its own. */
  private static List<Insertion> ownClaim(PodReplica pod) {
    String name = Resources.nameOf(pod.workload()).replace("%", "") + "-%1$s";
    String namespace = Resources.namespaceOf(pod.workload()).replace("%", "");
    Item volume =
        new Item(
            "- name: %1$s\n  persistentVolumeClaim:\n    claimName: " + name,
            "{name: %1$s, persistentVolumeClaim: {claimName: " + name + "}}");
    String document =
        "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: "
            + name
            + (namespace.isEmpty() ? "" : "\n  namespace: " + namespace)
            + "\n"
            + CLAIM_SPEC;
    return YamlInsertions.into(pod.spec(), "volumes", volume)
        .map(entry -> List.of(entry, new Insertion(entry.file(), 0, "", "", document, "\n", "")))
        .orElse(List.of());
  }
}
