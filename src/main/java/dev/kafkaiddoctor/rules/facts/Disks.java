package dev.kafkaiddoctor.rules.facts;

import dev.kafkaiddoctor.kafka.Behaviour;
import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.MetaProperties;
import dev.kafkaiddoctor.kafka.Mode;
import dev.kafkaiddoctor.model.FormatStep;
import dev.kafkaiddoctor.model.LogDir;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.model.Replica;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A node's directories, and the identity that they give it.
 *
 * @param online the stamps that Kafka compares
 * @param clusterIds the distinct ones of those
 * @param nodeId the stored one. Empty where there is none, and where the directories disagree
 */
public record Disks(
    Member member,
    List<StoredIdentity> stamps,
    List<StoredIdentity> online,
    List<ClusterId> clusterIds,
    Optional<Integer> nodeId) {
  public static Disks of(Member member) {
    return member.fact(Disks.class, Disks::read);
  }

  private static Disks read(Member member) {
    List<StoredIdentity> stamps =
        member.storage().dirs().stream()
            .flatMap(
                dir ->
                    dir.meta().ifSeen().map(file -> StoredIdentity.of(dir, file, member)).stream())
            .toList();
    List<StoredIdentity> online = stamps.stream().filter(stamp -> !stamp.isOffline()).toList();
    return new Disks(
        member,
        stamps,
        online,
        online.stream().flatMap(stamp -> stamp.clusterId().stream()).distinct().toList(),
        theOnly(online.stream().flatMap(stamp -> stamp.nodeId().stream()).distinct().toList()));
  }

  /** The stored cluster ID. Empty where there is none, and where the directories disagree. */
  public Optional<ClusterId> clusterId() {
    return theOnly(clusterIds());
  }

  /** The node whose replicas these are. A changed config does not change that. */
  public Optional<Integer> ownerId() {
    return nodeId().or(member.config()::nodeId);
  }

  /** The cluster ID that the node will show its quorum, once any format step has run. */
  public Optional<ClusterId> presentedId() {
    return clusterIds().isEmpty() ? formatterId() : clusterId();
  }

  /** The declared ID, as this release's formatter takes it. */
  public Optional<ClusterId> formatterId() {
    return formatStep()
        .flatMap(FormatStep::declaredId)
        .map(id -> member.kafka().formatterCanonicalisesIds() ? id.canonical() : id);
  }

  /** No image formats storage in ZooKeeper mode, and the formatter refuses to. */
  public Optional<FormatStep> formatStep() {
    return member.node().formatStep().filter(step -> member.config().mode() == Mode.KRAFT);
  }

  public List<LogDir> unformatted() {
    return member.storage().dirs().stream().filter(dir -> dir.meta().isAbsent()).toList();
  }

  /** Whether the deployment's format step stamps the unformatted directories before the start. */
  public boolean formatStepStampsThem() {
    return formatStep()
        .filter(
            step ->
                stamps.isEmpty()
                    || step.style() == FormatStep.Style.STAMPS_BLANK_DIRS
                    || step.style() == FormatStep.Style.ADOPTS_STORED_ID)
        .isPresent();
  }

  public StoredIdentity holderOf(ClusterId id) {
    return online().stream()
        .filter(stamp -> stamp.clusterId().equals(Optional.of(id)))
        .findFirst()
        .orElseThrow();
  }

  public Origin originOf(ClusterId id) {
    return holderOf(id).origin(MetaProperties.CLUSTER_ID);
  }

  public boolean isMetadataDir(LogDir dir) {
    return member.config().mode() == Mode.KRAFT
        && member.config().metadataDir().equals(Optional.of(dir.name()));
  }

  /** The directories whose partitions the broker loads. A pure controller has none. */
  public List<LogDir> dataDirs() {
    NodeConfig config = member.config();
    return member.storage().dirs().stream()
        .filter(dir -> config.isBroker() && config.logDirs().contains(dir.name()))
        .toList();
  }

  public List<Replica> replicas() {
    return dataDirs().stream().flatMap(dir -> dir.replicas().stream()).toList();
  }

  /** Whether Kafka would leave the directory out, and serve nothing from it. */
  public boolean isOffline(LogDir dir) {
    return dir.denial().isSeen()
        || stamps.stream()
            .anyMatch(stamp -> stamp.dir().name().equals(dir.name()) && stamp.isOffline());
  }

  /** From 3.7 KRaft takes a replica with no topic ID for a stray. */
  public boolean discardsForLackOfId(Replica replica) {
    return replica.topicId().isEmpty()
        && !replica.topicIdDamaged()
        && member.config().mode() == Mode.KRAFT
        && member.kafka().has(Behaviour.RENAMES_STRAYS);
  }

  /** Whether the node cannot run once this directory is offline, given the others that are. */
  public boolean cannotSpare(LogDir dir, Predicate<LogDir> unusable) {
    return isMetadataDir(dir) || (!dataDirs().isEmpty() && dataDirs().stream().allMatch(unusable));
  }

  private static <T> Optional<T> theOnly(List<T> distinct) {
    return distinct.size() == 1 ? Optional.of(distinct.get(0)) : Optional.empty();
  }
}
