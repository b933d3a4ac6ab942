package dev.kafkaiddoctor.recover.planner;

import dev.kafkaiddoctor.recover.planner.Refusal.Way;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.text.Words;
import java.util.List;
import java.util.Optional;

/** What other topics lose where one of Kafka's own does not come back whole. */
final class KnockOnLosses {
  private KnockOnLosses() {}

  static void check(List<TopicLayout> topics, Remarks remarks) {
    List<String> remote =
        topics.stream()
            .filter(
                topic ->
                    topic.tiered()
                        && topic.choice().copies().stream()
                            .anyMatch(copy -> copy.log().beginsElsewhere()))
            .map(topic -> topic.planned().name())
            .toList();
    Optional<TopicLayout> index = find(KafkasTopic.TIER, topics);
    if (!remote.isEmpty() && index.filter(topic -> isWhole(topic, remarks)).isEmpty()) {
      remarks.loseOrRefuse(
          Choices.TIERED_RECORDS,
          "Whatever only the tier has of them may not be served: copy it first.",
          Refusal.of(
              Cause.TIER_AT_RISK,
              "Kafka finds the remote segments of %s through %s, which does not come back whole."
                  .formatted(Words.list(remote), KafkasTopic.TIER.topic),
              List.of(),
              Way.first("Give every broker that has a copy of it")));
    }
    if (find(KafkasTopic.TRANSACTIONS, topics)
        .filter(topic -> !isWhole(topic, remarks))
        .isPresent()) {
      remarks.losses.add(
          "The end of transactions that were open. Consumers with read_committed stop there until"
              + " kafka-transactions has found and aborted them.");
    }
  }

  private static Optional<TopicLayout> find(KafkasTopic wanted, List<TopicLayout> topics) {
    return topics.stream().filter(topic -> topic.planned().name().equals(wanted.topic)).findFirst();
  }

  private static boolean isWhole(TopicLayout topic, Remarks remarks) {
    return !remarks.incomplete.contains(topic.planned().name())
        && topic.partitions().stream()
            .noneMatch(
                partition -> partition.kept().isEmpty() && partition.planned().endOffset() == 0);
  }
}
