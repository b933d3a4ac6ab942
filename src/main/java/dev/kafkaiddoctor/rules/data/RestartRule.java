package dev.kafkaiddoctor.rules.data;

import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.ClusterMetadata.History;
import dev.kafkaiddoctor.model.ClusterMetadata.Leadership;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.LedgerRule;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.rules.facts.Amounts;
import dev.kafkaiddoctor.rules.facts.Quorum;
import dev.kafkaiddoctor.rules.ledger.Turn;
import dev.kafkaiddoctor.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What would stop working while this running node restarts? */
public final class RestartRule implements LedgerRule {
  /** A follower that keeps up is a few records behind, and an idle log grows by two a second. */
  private static final int VOTER_LAG = 1000;

  @Override
  public void check(Turn turn, Findings findings) {
    if (turn.holder().isRunning() && turn.member().node().configured()) {
      checkQuorum(turn.member(), findings);
      turn.authority().ifPresent(cluster -> checkPartitions(turn, cluster, findings));
    }
  }

  private static void checkQuorum(Member member, Findings findings) {
    Quorum quorum = Quorum.of(member);
    long end =
        quorum
            .leadersMetadata()
            .flatMap(ClusterMetadata::history)
            .map(History::endOffset)
            .orElse(0L);
    Set<Integer> missing = new TreeSet<>(quorum.silentOthers());
    quorum.friends().stream()
        .filter(
            server ->
                !quorum.isSelf(server)
                    && server
                        .answer()
                        .is(
                            said ->
                                said.appliedOffset() >= 0
                                    && said.appliedOffset() < end - VOTER_LAG))
        .forEach(server -> quorum.voterIdOf(server).ifPresent(missing::add));
    if (quorum.isVoter()
        && quorum.hasLeader()
        && !missing.isEmpty()
        && quorum.voterIds().size() - missing.size() - 1 < quorum.majority()) {
      findings.add(
          Finding.of(
                  NodeCode.RESTART_DISRUPTS,
                  Impact.WARNING,
                  "A restart would lose the quorum: it needs "
                      + quorum.majority()
                      + " of "
                      + quorum.voterIds().size()
                      + " voters, and voter "
                      + Words.list(missing)
                      + " does not answer or is catching up.")
              .causedBy(Cause.LOSES_QUORUM)
              .fix(
                  waitFor(
                      member,
                      "bring the other voters back first.",
                      "Start voter " + Words.list(missing) + " if it is down.")));
    }
  }

  /** A partition with no replica to spare is down in every restart, as whoever made it knows. */
  private static void checkPartitions(Turn turn, ClusterMetadata cluster, Findings findings) {
    int id = turn.holder().id();
    List<PartitionName> last = new ArrayList<>();
    List<PartitionName> atMinimum = new ArrayList<>();
    List<PartitionName> behind = new ArrayList<>();
    Set<Integer> missing = new TreeSet<>();
    for (PartitionName name : cluster.sharedBy(id)) {
      List<Integer> replicas = cluster.replicasOf(name);
      List<Integer> isr = cluster.stateOf(name).map(Leadership::isr).orElse(replicas);
      // A broker that has just died stays in the ISR until its session expires.
      List<Integer> inSync =
          isr.stream().filter(other -> other == id || !turn.isSeenDown(other)).toList();
      if (inSync.size() == replicas.size()) {
        continue;
      }
      int minimum = turn.policies().minInSync(name.topic(), replicas);
      if (!inSync.contains(id)) {
        behind.add(name);
      } else if (inSync.size() == 1 || (inSync.size() <= minimum && minimum < replicas.size())) {
        (inSync.size() == 1 ? last : atMinimum).add(name);
        replicas.stream().filter(other -> !inSync.contains(other)).forEach(missing::add);
      }
    }
    Fix wait =
        waitFor(
            turn.member(),
            "let the other replicas catch up first.",
            "Start broker " + Words.list(missing) + " if it is down.");
    if (!last.isEmpty()) {
      findings.add(
          Finding.of(
                  NodeCode.RESTART_DISRUPTS,
                  Impact.WARNING,
                  "This broker is the last in-sync replica of "
                      + Amounts.name(last)
                      + ", which a restart would take offline.")
              .causedBy(Cause.LAST_IN_SYNC)
              .fix(wait));
    }
    if (!atMinimum.isEmpty()) {
      findings.add(
          Finding.of(
                  NodeCode.RESTART_DISRUPTS,
                  Impact.WARNING,
                  "A restart would take "
                      + Amounts.name(atMinimum)
                      + " below "
                      + Keys.MIN_IN_SYNC
                      + ", since broker "
                      + Words.list(missing)
                      + " is down or catching up. Writes with acks=all would fail.")
              .causedBy(Cause.BELOW_MIN_ISR)
              .fix(wait));
    }
    if (!behind.isEmpty()) {
      findings.add(
          Finding.of(
              NodeCode.REPLICAS_CATCHING_UP,
              Impact.INFO,
              "This broker is not in sync yet for "
                  + Amounts.name(behind)
                  + "."
                  + (behind.stream()
                          .anyMatch(
                              name ->
                                  cluster
                                      .stateOf(name)
                                      .filter(state -> state.leader() < 0)
                                      .isPresent())
                      ? " Some have no leader, and stay offline until a broker that was in sync is"
                          + " back."
                      : "")));
    }
  }

  private static Fix waitFor(Member member, String title, String first) {
    Advice advice = new Advice(member);
    return advice.inquiry(
        title,
        Step.manual(first),
        Step.run(
            "This returns once a restart does no harm.",
            advice.doctor("--fail-on=warning", "--wait=10m")));
  }
}
