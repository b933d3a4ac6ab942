package dev.kafkaiddoctor.model;

import static java.util.stream.Collectors.toCollection;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.KafkaVersion;
import dev.kafkaiddoctor.kafka.MetaProperties;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the node's own disks hold.
 *
 * @param formattedAt the metadata.version in bootstrap.checkpoint, where that was read
 */
public record Storage(
    List<LogDir> dirs,
    Observed<ClusterMetadata> metadataLog,
    Observed<QuorumState> quorumState,
    Optional<Integer> formattedAt) {
  public static final Storage NOT_ASKED =
      new Storage(List.of(), Observed.notAsked(), Observed.notAsked());

  public Storage(
      List<LogDir> dirs, Observed<ClusterMetadata> metadataLog, Observed<QuorumState> quorumState) {
    this(dirs, metadataLog, quorumState, Optional.empty());
  }

  /** Each meta.properties, as the newest release reads it. */
  public List<MetaProperties> stamps() {
    return dirs.stream()
        .flatMap(dir -> dir.meta().ifSeen().stream())
        .map(file -> file.readBy(KafkaVersion.NEWEST_KNOWN))
        .toList();
  }

  public Set<ClusterId> clusterIds() {
    return stamps().stream()
        .flatMap(stamp -> stamp.clusterId().stream())
        .collect(toCollection(LinkedHashSet::new));
  }

  public List<Replica> replicas() {
    return dirs.stream().flatMap(dir -> dir.replicas().stream()).toList();
  }

  /** Every directory of a partition, whatever its suffix. */
  public List<Replica> directories() {
    return dirs.stream().flatMap(dir -> dir.directories().stream()).toList();
  }

  public boolean hasRecords() {
    return directories().stream().anyMatch(Replica::hasRecords);
  }

  /** A start that never finds a leader leaves an empty segment behind. */
  public boolean hasEmptyMetadataLog() {
    return metadataLog.isAbsent()
        || metadataLog
            .ifSeen()
            .flatMap(ClusterMetadata::history)
            .filter(history -> history.endOffset() == 0)
            .isPresent();
  }

  /** The node's copy of the metadata log, if a leader has ever written to it. */
  public Optional<ClusterMetadata> writtenLog() {
    return metadataLog.ifSeen().filter(log -> !hasEmptyMetadataLog());
  }

  public boolean isLockedByThisNode() {
    for (LogDir dir : dirs) {
      if (dir.lock().is(LogDir.LockHolder::isThisNode)) {
        return true;
      }
    }
    return false;
  }
}
