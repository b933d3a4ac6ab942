package dev.kafkaiddoctor.rules.data;

import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.KafkaServer;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.ZooKeeperTree;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.report.Proof.Condition;
import dev.kafkaiddoctor.report.Unchecked;
import dev.kafkaiddoctor.rules.LedgerRule;
import dev.kafkaiddoctor.rules.advice.Cost;
import dev.kafkaiddoctor.rules.advice.Repairs;
import dev.kafkaiddoctor.rules.facts.Amounts;
import dev.kafkaiddoctor.rules.facts.Ensemble;
import dev.kafkaiddoctor.rules.ledger.Descent;
import dev.kafkaiddoctor.rules.ledger.Standing;
import dev.kafkaiddoctor.rules.ledger.Turn;
import java.util.List;
import java.util.Optional;

/**
 * Is the metadata older than what a running broker has seen? Leader epochs only grow, so a higher
 * one there means that it was restored, and that its in-sync replicas may be in sync no more.
 */
public final class RollbackRule implements LedgerRule {
  @Override
  public void check(Turn turn, Findings findings) {
    // A running node's epochs move on while the metadata is read, and MetadataCopyRule has a log's.
    if (!turn.isCurrent()
        || turn.holder().isRunning()
        || PartitionsAtRiskRule.hasOtherCause(turn, findings)
        || findings.has(NodeCode.METADATA_AT_RISK)) {
      return;
    }
    ClusterMetadata cluster = turn.account().orElseThrow();
    checkProducerIds(turn, cluster, findings);
    for (KafkaServer peer : turn.witnesses()) {
      List<PartitionName> newer =
          peer.metadata()
              .map(known -> new Descent(known, cluster).newerPartitions())
              .orElse(List.of());
      if (!newer.isEmpty()) {
        findings.add(
            Unchecked.doubt(
                Condition.LAST_COPY,
                "which replicas of " + Amounts.name(newer) + " have every record",
                "the broker at "
                    + peer.address()
                    + " has seen later leaders than "
                    + cluster.source()
                    + ", as after a restore or an election just now",
                "diagnose again; if the metadata was restored, bring back its newest copy or run"
                    + " recover"));
      }
    }
  }

  private static void checkProducerIds(Turn turn, ClusterMetadata cluster, Findings findings) {
    Member member = turn.member();
    Optional<Long> next =
        cluster
            .history()
            .map(ClusterMetadata.History::nextProducerId)
            .or(() -> Ensemble.of(member).tree().flatMap(ZooKeeperTree::nextProducerId))
            .filter(any -> !member.config().isMigrating());
    List<PartitionName> ahead =
        turn.holder().copies().stream()
            .filter(copy -> next.filter(copy::hasProducerFrom).isPresent())
            .filter(copy -> Standing.of(copy.replica(), cluster, copy.broker()).isKnown())
            .map(copy -> copy.replica().name())
            .toList();
    if (!ahead.isEmpty()) {
      findings.add(
          Finding.of(
                  NodeCode.PARTITIONS_AT_RISK,
                  Cost.unlessDisposable(member, Impact.MAY_DISCARD_DATA),
                  "The metadata is older than the producer IDs in "
                      + Amounts.name(ahead)
                      + ". Kafka would hand them out again, and drop new records as duplicates.")
              .causedBy(Cause.METADATA_ROLLED_BACK)
              .fix(new Repairs(member).recovery().titled("let recover raise the next producer ID."))
              .unlessAccepted(Cost.TO_ACCEPT));
    }
  }
}
