package dev.kafkaiddoctor.recover.planner;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What only a person can decide.
 *
 * @param acceptedLosses by the names that refusals give them
 * @param merge whether to add the stranded topics to metadata that is in use
 * @param rebuild whether to pass over every copy of the metadata on the nodes
 * @param revive the deleted topics to bring back
 * @param partitions the partition counts that the disks do not show
 * @param metadataVersion of a new metadata log, such as 3.7-IV4
 */
public record Choices(
    Set<String> acceptedLosses,
    boolean merge,
    boolean rebuild,
    Set<String> revive,
    boolean reviveAll,
    Map<String, Integer> partitions,
    Optional<String> metadataVersion) {
  public static final Choices NONE =
      new Choices(Set.of(), false, false, Set.of(), false, Map.of(), Optional.empty());

  /** The topics that the controllers or ZooKeeper have now. */
  static final String AUTHORITY = "authority";

  /** Topics on the disks that the metadata in use does not know. */
  static final String UNKNOWN_TOPICS = "unknown-topics";

  /** Whatever was written in the place of a directory that Kafka had put away. */
  static final String NEW_WRITES = "new-writes";

  /** Of each partition with two histories, the copies that have fewer records. */
  static final String SMALLER_COPIES = "smaller-copies";

  /** Whatever lies behind damage in the part of a log that was not read. */
  static final String UNCHECKED_LOGS = "unchecked-logs";

  /** Directories that are marked as deleted, though nothing records a deletion. */
  static final String DELETED_TOPICS = "deleted-topics";

  /** The remote segments of a partition that no longer leads Kafka to them. */
  static final String TIERED_RECORDS = "tiered-records";

  static final String MISSING_NODES = "missing-nodes";
  static final String MISSING_PARTITIONS = "missing-partitions";

  boolean accepts(String loss) {
    return acceptedLosses.contains(loss);
  }

  boolean revives(String topic) {
    return reviveAll || revive.contains(topic);
  }
}
