package dev.kafkaiddoctor.rules.cluster;

import dev.kafkaiddoctor.model.Cluster;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.ClusterFindings;
import dev.kafkaiddoctor.rules.ClusterRule;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.rules.advice.Repairs;
import dev.kafkaiddoctor.rules.facts.Quorum;
import java.util.List;

/** Does any controller of a dynamic quorum know of a voter? Without one, none ever stands. */
public final class NoVoterRule implements ClusterRule {
  @Override
  public void check(Cluster cluster, ClusterFindings findings) {
    List<Member> controllers =
        cluster.only(member -> member.surely(NodeConfig::isController)).members();
    if (cluster.members().size() < 2
        || controllers.isEmpty()
        || !controllers.stream().allMatch(NoVoterRule::knowsNoVoter)
        || !controllers.stream()
            .flatMap(member -> member.all(NodeConfig::quorumBootstrap).stream())
            .allMatch(
                address ->
                    controllers.stream()
                        .anyMatch(one -> Quorum.of(one.withRelease()).isOwnAddress(address)))) {
      return;
    }
    Member first = controllers.get(0);
    findings.add(
        Finding.of(
                NodeCode.QUORUM_LEADERLESS,
                Impact.ERROR,
                "No controller knows of a voter, as after a format with --no-initial-controllers on"
                    + " all of them, so none is ever elected.")
            .fix(new Repairs(first).recovery())
            .fix(
                new Advice(first)
                    .byHand(
                        "if the cluster is new, give it a first voter.",
                        "Format one controller with --standalone, or all with"
                            + " --initial-controllers.")),
        cluster.members());
  }

  private static boolean knowsNoVoter(Member controller) {
    Observed<ClusterMetadata> log = controller.storage().metadataLog();
    return controller.hasState()
        && controller.surely(
            config -> config.voters().isEmpty() && !config.quorumBootstrap().isEmpty())
        && !controller.storage().stamps().isEmpty()
        && controller.storage().hasEmptyMetadataLog()
        && !log.is(known -> !known.dynamicVoters().isEmpty());
  }
}
