package dev.kafkaiddoctor.model;

import java.util.Optional;
import java.util.Set;

/**
 * The quorum-state file of the metadata log.
 *
 * @param leader the one that this node last knew of
 * @param voters the static voters at the last election; empty in a dynamic quorum
 * @param defect why Kafka cannot read the file either
 * @param fatal whether that is a missing field, which no release passes over
 */
public record QuorumState(
    String path,
    int epoch,
    Optional<Integer> leader,
    Set<Integer> voters,
    Optional<String> defect,
    boolean fatal) {}
