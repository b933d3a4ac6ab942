package dev.kafkaiddoctor.rules.data;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.kafkaiddoctor.kafka.Mode;
import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.model.Replica;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.Risk;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.rules.advice.Cost;
import dev.kafkaiddoctor.rules.advice.Repairs;
import dev.kafkaiddoctor.rules.advice.Reset;
import dev.kafkaiddoctor.rules.config.NodeIdConfigRule;
import dev.kafkaiddoctor.rules.facts.Amounts;
import dev.kafkaiddoctor.rules.facts.Disks;
import dev.kafkaiddoctor.rules.facts.Quorum;
import dev.kafkaiddoctor.rules.facts.StoredIdentity;
import dev.kafkaiddoctor.rules.ledger.Overlap;
import dev.kafkaiddoctor.rules.ledger.Turn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Words the ways in which a start loses partitions. */
record Losses(Turn turn, ClusterMetadata cluster) {
  private static final int TOPICS_LISTED = 5;

  private Member member() {
    return turn.member();
  }

  private String overlap() {
    return Overlap.of(Disks.of(member()), cluster).summary();
  }

  /** A migrated broker keeps its version 0 file too, but it also has a metadata log. */
  static boolean wasNeverMigrated(Member member) {
    List<StoredIdentity> stamps = Disks.of(member).online();
    return member.config().mode() == Mode.KRAFT
        && member.storage().hasEmptyMetadataLog()
        && !stamps.isEmpty()
        && stamps.stream().noneMatch(stamp -> stamp.properties().isKraftFormat());
  }

  static Finding modeSwitch(Member member, List<Replica> lost, Impact impact) {
    Advice advice = new Advice(member);
    return loss(member, lost, impact, "This ZooKeeper-mode data was never migrated to KRaft")
        .causedBy(Cause.MODE_SWITCH)
        .because("meta.properties has version=0, and the metadata log is empty or missing.")
        .fix(
            advice.byHand(
                "go back to ZooKeeper mode, and migrate properly.",
                "Restore the config with zookeeper.connect and without process.roles, on Kafka 3.9"
                    + " or older.",
                "Follow Kafka's ZooKeeper to KRaft migration, which needs separate controllers and"
                    + " copies the topics to them."));
  }

  static Finding voterLogLost(Member member, List<Replica> lost) {
    return loss(
            member,
            lost,
            Impact.ERROR,
            "This voter has lost its metadata log, and may not be the only one. If it is not")
        .causedBy(Cause.VOTER_LOG_LOST)
        .fix(
            new Advice(member)
                .inquiry(
                    "start the voters that have a log first.",
                    Step.manual(
                        "Start this one only once they have a leader. If none has a log, restore"
                            + " their metadata dirs from a backup.")))
        .fix(new Repairs(member).recover());
  }

  Finding unknownToCluster(List<Replica> lost) {
    Member member = member();
    Advice advice = new Advice(member);
    Finding finding;
    if (wasNeverMigrated(member)) {
      finding = modeSwitch(member, lost, Impact.DISCARDS_DATA);
    } else if (!turn.isCurrent() && cluster.history().isPresent()) {
      return voterLogBehind(lost, Cost.unlessDisposable(member, Impact.DISCARDS_DATA));
    } else if (member.config().mode() == Mode.ZOOKEEPER) {
      finding =
          loss(member, lost, Impact.DISCARDS_DATA, "ZooKeeper does not know this disk's topics")
              .causedBy(Cause.ZOOKEEPER_FORGOT)
              .fix(
                  advice.inquiry(
                      "find the ZooKeeper state that knows them, and restore it.",
                      Step.run(
                          "Search ZooKeeper's former data dirs, old volumes and backups.",
                          advice.doctor("--zookeeper-data=DIR"))));
    } else {
      boolean own = Quorum.of(member).isSoleVoter();
      finding =
          loss(
                  member,
                  lost,
                  Impact.DISCARDS_DATA,
                  "The cluster IDs agree, but the quorum has no trace of these topics")
              .causedBy(Cause.QUORUM_FORGOT)
              .fix(
                  advice.byHand(
                      "bring back the metadata log that knows these topics.",
                      "Keep every broker of this cluster stopped, and copy their log dirs somewhere"
                          + " safe.",
                      own
                          ? "Restore "
                              + PartitionName.METADATA_DIRECTORY
                              + " in this node's metadata dir from its volume or a backup."
                          : "If the controllers were reformatted, mount their old volumes again;"
                              + " with only a backup, run recover --backup=FILE. If they are"
                              + " another cluster's under the same ID, correct the quorum"
                              + " settings."));
    }
    return Reset.offer(
        finding.because(overlap()).fix(new Repairs(member).recover()),
        member,
        Disks.of(member).presentedId(),
        Optional.of(cluster));
  }

  /**
   * A voter flushes a topic's record before it makes its directory, so the log is an older copy.
   */
  private Finding voterLogBehind(List<Replica> lost, Impact impact) {
    return loss(
            member(),
            lost,
            impact,
            "This voter's metadata log lacks topics that are on its own disks. If it is elected")
        .causedBy(Cause.VOTER_LOG_BEHIND)
        .because(overlap())
        .fix(
            new Advice(member())
                .inquiry(
                    "let voters with a newer log elect a leader first.",
                    Step.manual("Start a majority of the other voters, then diagnose again.")))
        .fix(new Repairs(member()).recover())
        .unlessAccepted(Cost.TO_ACCEPT);
  }

  Finding noLongerABroker(List<Replica> lost) {
    Advice advice = new Advice(member());
    return advice
        .about(
            Keys.PROCESS_ROLES,
            NodeCode.PARTITIONS_AT_RISK,
            Cost.unlessDisposable(member(), Impact.ERROR),
            "This node has no broker role, but is still assigned "
                + Amounts.describe(lost)
                + ", and no other broker leads them.")
        .causedBy(Cause.NOT_A_BROKER)
        .fix(
            advice.byHand(
                "move its partitions away first.",
                "Put back the broker role and its listeners, and start the node.",
                "Move its partitions with kafka-reassign-partitions, and only then take the role"
                    + " away."))
        .unlessAccepted(Cost.TO_ACCEPT);
  }

  Finding renumbered(int owner, List<Replica> lost) {
    Member member = member();
    Advice advice = new Advice(member);
    NodeConfig config = member.config();
    List<Action> steps =
        new ArrayList<>(
            List.of(
                Step.manual(
                    "Check that broker "
                        + owner
                        + " is not a stopped node with a disk of its own."),
                advice.set(config.nodeIdKey(), Integer.toString(owner))));
    if (NodeIdConfigRule.highestConfigurable(config)
        .filter(highest -> owner > highest)
        .isPresent()) {
      steps.add(advice.set(Keys.ID_GENERATION, "false"));
    }
    if (Disks.of(member).nodeId().isPresent()) {
      steps.add(
          Step.manual(
              "Undo the change to meta.properties, so that it has the ID " + owner + " again."));
    }
    return loss(
            member,
            lost,
            Impact.DISCARDS_DATA,
            "The partitions on this disk are assigned to broker "
                + owner
                + ", and this node would run under another ID")
        .causedBy(Cause.NODE_RENUMBERED)
        .because(overlap())
        .fix(advice.fix("restore the ID that owns them.", Risk.REVERSIBLE, steps));
  }

  /** Takes whether the start itself would stop serving them. */
  Finding doubtful(List<Replica> unknown, boolean atStake) {
    Member member = member();
    boolean sign = atStake && cluster.kind() != ClusterMetadata.Kind.BROKER;
    Impact impact = sign ? Cost.unlessDisposable(member, Impact.MAY_DISCARD_DATA) : Impact.WARNING;
    if (sign && !turn.isCurrent()) {
      return voterLogBehind(unknown, impact);
    }
    return loss(
            member,
            unknown,
            impact,
            "The cluster does not know these topics, and the doctor cannot tell whether they were"
                + " deleted on purpose")
        .causedBy(Cause.POSSIBLY_DELETED)
        .because(overlap())
        .fix(
            new Advice(member)
                .inquiry(
                    "confirm that they were deleted.",
                    Step.manual(
                        "If they were, move their directories out of the log dirs. If not, do not"
                            + " start.")))
        .fix(new Repairs(member).recover());
  }

  Finding ordinary(List<Replica> removed) {
    return Finding.of(
            NodeCode.PARTITIONS_AT_RISK,
            Impact.INFO,
            "This node is no longer assigned "
                + Amounts.describe(removed)
                + ", as is normal after a topic is deleted or moved.")
        .causedBy(Cause.DELETED_OR_MOVED);
  }

  private static Finding loss(Member member, List<Replica> lost, Impact impact, String why) {
    Map<String, List<Replica>> byTopic =
        lost.stream()
            .collect(groupingBy(replica -> replica.name().topic(), TreeMap::new, toList()));
    List<String> largest =
        byTopic.values().stream()
            .sorted(comparingLong(Amounts::bytesOf).reversed())
            .limit(TOPICS_LISTED)
            .map(
                topic ->
                    Amounts.describe(topic)
                        + topic
                            .get(0)
                            .topicId()
                            .map(id -> ", topic ID " + id)
                            .orElse(", no topic ID")
                        + ".")
            .toList();
    return Finding.of(
            NodeCode.PARTITIONS_AT_RISK,
            impact,
            why + ": a start would " + Cost.of(member, lost) + ".")
        .because(largest);
  }
}
