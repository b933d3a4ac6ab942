package dev.kafkaiddoctor.recover.planner;

import static java.util.stream.Collectors.toSet;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.KafkaVersion;
import dev.kafkaiddoctor.kafka.MetaProperties;
import dev.kafkaiddoctor.kafka.Mode;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.LogDir;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.recover.Fingerprint;
import dev.kafkaiddoctor.rules.ledger.Copy;
import dev.kafkaiddoctor.rules.ledger.Holder;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A member that was given as an input, with the ID that it will run under. */
record GivenNode(int id, String name, Member member, List<Copy> copies) {
  GivenNode(int id, String name, Member member) {
    this(id, name, member, allOn(member, id));
  }

  /** Kafka 2.8 would take a work folder for a partition's directory. */
  static List<Copy> allOn(Member member, int id) {
    return new Holder(member.withRelease(), id)
        .copies().stream().filter(copy -> !copy.replica().directory().startsWith("@")).toList();
  }

  /** Without the empty directories that another cluster has left. */
  GivenNode in(ClusterId cluster) {
    Set<String> foreign =
        dirs().stream()
            .filter(
                dir ->
                    !metaOf(dir).flatMap(MetaProperties::clusterId).orElse(cluster).equals(cluster)
                        && !holdsRecords(dir))
            .map(LogDir::path)
            .collect(toSet());
    return new GivenNode(
        id,
        name,
        member,
        copies.stream().filter(copy -> !foreign.contains(copy.dir().path())).toList());
  }

  /** The node ID that a directory was formatted for, or else this one's. */
  int formerOwnerOf(LogDir dir) {
    return metaOf(dir).flatMap(MetaProperties::nodeId).orElse(id);
  }

  boolean isOwnerOfItsDisks() {
    return dirs().stream().allMatch(dir -> formerOwnerOf(dir) == id);
  }

  NodeConfig config() {
    return member.config();
  }

  List<LogDir> dirs() {
    return member.storage().dirs();
  }

  /** Empty in ZooKeeper mode. */
  Optional<LogDir> metadataDir() {
    return config()
        .metadataDir()
        .filter(dir -> config().mode() == Mode.KRAFT)
        .flatMap(wanted -> dirs().stream().filter(dir -> dir.name().equals(wanted)).findFirst());
  }

  /** Empty too where no leader has ever written to it. */
  Optional<ClusterMetadata> metadataLog() {
    return member.storage().writtenLog();
  }

  Optional<ClusterId> idOfMetadataLog() {
    return metadataDir().flatMap(GivenNode::metaOf).flatMap(MetaProperties::clusterId);
  }

  boolean isRunning() {
    return member.network().ownPortAnswers()
        || dirs().stream().anyMatch(dir -> dir.lock().isSeen());
  }

  /** The step as one of a list that is about several nodes. */
  Step on(Step step) {
    String host = member.host().name().isEmpty() ? "" : " on " + member.host().name();
    return new Step(
        "Node " + id + host + ": " + step.text(), step.argv(), step.edit(), step.lines());
  }

  /** Also where all of them have expired. */
  static boolean holdsRecords(LogDir dir) {
    return Fingerprint.replicasOf(dir)
        .anyMatch(
            replica -> replica.hasRecords() || replica.extent().is(log -> log.endOffset() > 0));
  }

  static Optional<MetaProperties> metaOf(LogDir dir) {
    return dir.meta().ifSeen().map(file -> file.readBy(KafkaVersion.NEWEST_KNOWN));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GivenNode that && id == that.id;
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return "node " + id;
  }
}
