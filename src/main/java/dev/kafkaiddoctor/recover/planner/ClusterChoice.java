package dev.kafkaiddoctor.recover.planner;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.KafkaUuid;
import dev.kafkaiddoctor.kafka.MetaProperties;
import dev.kafkaiddoctor.model.BackedUp;
import dev.kafkaiddoctor.model.LogDir;
import dev.kafkaiddoctor.recover.Fingerprint;
import dev.kafkaiddoctor.recover.planner.Refusal.Way;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.text.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which cluster is recovered. Whoever deletes meta.properties has a disk stamped with a new ID, but
 * its topic IDs are random, and still tell whose it is.
 */
final class ClusterChoice {
  static final Way MERGE =
      Way.with(
          "--merge",
          "If one cluster was begun in the place of the other, serve the topics of both");

  /** A log dir that holds records. */
  private record Disk(String place, ClusterId stamp, Instant stamped, Set<KafkaUuid> topicIds) {}

  private ClusterChoice() {}

  /** The first ID of the disks that hold records; failing that, the one that the nodes expect. */
  static Optional<ClusterId> of(List<GivenNode> nodes, Optional<BackedUp> backup, Remarks remarks) {
    List<Disk> disks =
        nodes.stream()
            .flatMap(node -> node.dirs().stream().flatMap(dir -> diskOf(node, dir).stream()))
            .sorted(Comparator.comparing(Disk::stamped))
            .toList();
    Map<ClusterId, List<Disk>> byStamp =
        disks.stream().collect(groupingBy(Disk::stamp, LinkedHashMap::new, toList()));
    Optional<ClusterId> expected = nodes.get(0).member().intent().expectedClusterId();
    Optional<ClusterId> chosen =
        expected
            .or(() -> backup.map(BackedUp::clusterId))
            .or(() -> inUse(nodes).filter(any -> remarks.choices.merge()))
            .or(() -> disks.stream().findFirst().map(Disk::stamp));
    if (chosen.isEmpty()) {
      return elsewhere(nodes);
    }
    ClusterId id = chosen.get();
    Optional<BackedUp> ownBackup = backup.filter(copy -> copy.clusterId().equals(id));
    Set<KafkaUuid> ownTopics =
        Stream.concat(
                byStamp.getOrDefault(id, List.of()).stream()
                    .flatMap(disk -> disk.topicIds.stream()),
                ownBackup.stream()
                    .flatMap(copy -> copy.metadata().topics().values().stream())
                    .flatMap(topic -> topic.id().stream()))
            .collect(toSet());

    List<Disk> restamped = disks.stream().filter(disk -> !disk.stamp.equals(id)).toList();
    boolean allAreOurs =
        restamped.stream()
            .allMatch(
                disk ->
                    byStamp.getOrDefault(disk.stamp, List.of()).stream()
                        .anyMatch(sibling -> !Collections.disjoint(sibling.topicIds, ownTopics)));
    // A backup must describe some of the disks, whatever else is merged with them.
    boolean merges =
        remarks.choices.merge()
            && expected.isEmpty()
            && (backup.isEmpty() || byStamp.containsKey(id));
    if ((allAreOurs || merges) && ownBackup.isPresent() == backup.isPresent()) {
      restamped.forEach(
          disk ->
              remarks.notes.add(
                  "%s is stamped %s, but %s. It is stamped anew."
                      .formatted(
                          disk.place,
                          disk.stamp,
                          allAreOurs
                              ? "has this cluster's topic IDs"
                              : "its topics are merged into this cluster")));
    } else {
      refuse(byStamp, expected, backup, remarks);
    }
    return chosen;
  }

  /** The ID of a ZooKeeper that has topics, since a plan takes none away from it. */
  private static Optional<ClusterId> inUse(List<GivenNode> nodes) {
    return ZooKeeperSurvey.configuredTrees(nodes)
        .filter(tree -> tree.metadata().is(known -> !known.topics().isEmpty()))
        .flatMap(tree -> tree.clusterId().stream())
        .findFirst();
  }

  private static Optional<Disk> diskOf(GivenNode node, LogDir dir) {
    return GivenNode.metaOf(dir)
        .flatMap(MetaProperties::clusterId)
        .filter(any -> GivenNode.holdsRecords(dir))
        .map(
            stamp ->
                new Disk(
                    dir.path() + " of " + node,
                    stamp,
                    dir.meta().ifSeen().orElseThrow().modified(),
                    Fingerprint.replicasOf(dir)
                        .flatMap(replica -> replica.topicId().stream())
                        .collect(toSet())));
  }

  private static void refuse(
      Map<ClusterId, List<Disk>> byStamp,
      Optional<ClusterId> expected,
      Optional<BackedUp> backup,
      Remarks remarks) {
    Map<ClusterId, List<String>> places = new LinkedHashMap<>();
    byStamp.forEach(
        (id, disks) -> places.put(id, new ArrayList<>(disks.stream().map(Disk::place).toList())));
    expected.ifPresent(
        id -> places.computeIfAbsent(id, key -> new ArrayList<>()).add("--expect-cluster-id"));
    if (places.size() > 1) {
      remarks.refuse(
          Cause.MIXED_CLUSTERS,
          "The disks belong to " + places.size() + " different clusters.",
          places.entrySet().stream()
              .map(place -> place.getKey() + ": " + Words.list(place.getValue()))
              .toList(),
          Way.first("Give the nodes of one cluster only, and check what is mounted where"),
          MERGE);
    } else {
      BackedUp foreign = backup.orElseThrow();
      remarks.refuse(
          Cause.ANOTHER_CLUSTER,
          "The backup %s is of the cluster %s, and the disks are of %s."
              .formatted(foreign.file(), foreign.clusterId(), Words.list(places.keySet())),
          List.of(),
          Way.first("Give a backup of this cluster, or none"));
    }
  }

  private static Optional<ClusterId> elsewhere(List<GivenNode> nodes) {
    Stream<ClusterId> stored =
        nodes.stream()
            .sorted(
                Comparator.<GivenNode, Boolean>comparing(node -> node.copies().isEmpty())
                    .thenComparing(node -> node.metadataLog().isEmpty()))
            .flatMap(node -> node.dirs().stream())
            .flatMap(dir -> GivenNode.metaOf(dir).flatMap(MetaProperties::clusterId).stream());
    Stream<ClusterId> inZooKeeper =
        ZooKeeperSurvey.configuredTrees(nodes).flatMap(tree -> tree.clusterId().stream());
    return Stream.concat(stored, inZooKeeper).findFirst();
  }
}
