package dev.kafkaiddoctor.rules.identity;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.KafkaVersion;
import dev.kafkaiddoctor.kafka.MetaProperties;
import dev.kafkaiddoctor.kafka.Mode;
import dev.kafkaiddoctor.model.FormatStep;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeConfig;
import java.util.List;
import java.util.Optional;

/** The IDs that a member has, whatever its release, and leaving out what could not be resolved. */
public record Identity(Member member, List<MetaProperties> stored) {
  public static Identity of(Member member) {
    return member.fact(Identity.class, any -> new Identity(member, member.storage().stamps()));
  }

  /** The stored cluster ID. Empty where there is none, and where the directories disagree. */
  public Optional<ClusterId> clusterId() {
    List<ClusterId> ids =
        stored.stream().flatMap(file -> file.clusterId().stream()).distinct().toList();
    return ids.size() == 1 ? Optional.of(ids.get(0)) : Optional.empty();
  }

  /** The ID that the format step would store. */
  public Optional<ClusterId> declaredId() {
    boolean respells =
        member.node().version().filter(KafkaVersion::formatterCanonicalisesIds).isPresent();
    return member
        .node()
        .formatStep()
        .filter(step -> member.config().mode() == Mode.KRAFT)
        .flatMap(FormatStep::declaredId)
        .map(id -> respells ? id.canonical() : id);
  }

  public Optional<Integer> storedNodeId() {
    return stored.stream().flatMap(file -> file.nodeId().stream()).findFirst();
  }

  public Optional<Integer> configuredNodeId() {
    return member.find(NodeConfig::nodeId);
  }

  public Optional<Integer> nodeId() {
    return configuredNodeId().or(this::storedNodeId);
  }
}
