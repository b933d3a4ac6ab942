package dev.kafkaiddoctor.rules.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.HostPort;
import dev.kafkaiddoctor.kafka.KafkaVersion;
import dev.kafkaiddoctor.model.Cluster;
import dev.kafkaiddoctor.model.FormatStep;
import dev.kafkaiddoctor.model.deployment.DeclaredKafka;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.Risk;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.ClusterFindings;
import dev.kafkaiddoctor.rules.ClusterRule;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.text.Words;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Does anything pin the cluster ID that the nodes format their storage with? */
public final class UnpinnedIdRule implements ClusterRule {
  @Override
  public void check(Cluster cluster, ClusterFindings findings) {
    List<Server> inventing =
        Server.nodes(cluster).stream()
            .filter(
                node ->
                    node.kafka()
                        .node()
                        .formatStep()
                        .filter(step -> step.clusterId().isEmpty())
                        .isPresent())
            .toList();
    if (inventing.isEmpty()) {
      return;
    }
    Server first = inventing.get(0);
    boolean hasPeers =
        Server.nodes(cluster).stream().anyMatch(first::isPeerOf)
            || Topology.quorumOf(first).size() > 1
            || (first.surely(config -> !config.isController()) && !namesOnlyItself(first));
    String names = Words.list(inventing.stream().map(Server::workload).distinct().toList());
    if (hasPeers) {
      findings.add(
          unpinned(
              new Advice(first.kafka().node(), first.site()),
              first.kafka(),
              Impact.STOPS_NODE,
              "Nothing gives "
                  + names
                  + " a cluster ID, so each invents its own and the nodes refuse one another."));
    } else if (meetsOldId(first)) {
      boolean verified =
          first.kafka().node().version().map(KafkaVersion::formatterVerifiesIds).orElse(true);
      findings.add(
          unpinned(
              new Advice(first.kafka().node(), first.site()),
              first.kafka(),
              Impact.stopsOrWarns(verified),
              names
                  + " invents a new cluster ID at each start while its volume keeps the first one,"
                  + " which the format step of Kafka 3.7 and later refuses."));
    }
  }

  /** A broker that is its own voter has no quorum at all, which VoterRule reports. */
  private static boolean namesOnlyItself(Server node) {
    List<HostPort> quorum = Topology.quorumOf(node);
    return quorum.size() == 1 && node.addresses().nearby(node, quorum.get(0)).equals(List.of(node));
  }

  private static boolean meetsOldId(Server node) {
    FormatStep.Style style = node.kafka().node().formatStep().orElseThrow().style();
    return style != FormatStep.Style.ADOPTS_STORED_ID
        && style != FormatStep.Style.ONLY_WHEN_BLANK
        && Persistence.of(node).filter(persistence -> !persistence.kept().isEmpty()).isPresent();
  }

  public static Finding unpinned(Advice advice, DeclaredKafka node, Impact impact, String summary) {
    String variable = node.clusterIdVariable();
    Finding finding = Finding.of(NodeCode.CLUSTER_ID_UNPINNED, impact, summary);
    return (node.isLive() ? finding : finding.at(node.container().origin()))
        .fix(
            advice.reversible(
                "pin one ID on every node.",
                Step.manual(
                    "If the cluster has run, take cluster.id from the meta.properties in a"
                        + " controller's log dir."),
                new Action.Run(
                    "Only if it never has, make an ID.",
                    List.of(node.node().tool("kafka-storage"), "random-uuid"),
                    false),
                Step.manual(
                    variable.isEmpty()
                        ? "Put that ID in place of the one that the start command invents, on every"
                            + " node."
                        : "Set "
                            + variable
                            + " to that ID on every node, and pass it to any format command of your"
                            + " own.")))
        .beware("Do not pin a new ID over storage that is already formatted.");
  }

  /** Where no disk can hold another ID, the edit itself can be given: a peer's ID, or a new one. */
  static Optional<Fix> pinned(Cluster cluster) {
    List<Server> nodes = Server.nodes(cluster);
    List<ClusterId> declared =
        nodes.stream().flatMap(node -> declaredId(node).stream()).distinct().toList();
    Map<String, Server> unpinned = new LinkedHashMap<>();
    nodes.stream()
        .filter(
            node ->
                declaredId(node).isEmpty()
                    || node.kafka().refusals().stream()
                        .anyMatch(refusal -> refusal.variable().endsWith("CLUSTER_ID")))
        .forEach(node -> unpinned.putIfAbsent(node.workload(), node));
    // An ID that is written under another image's name is renamed, and no second one is made.
    boolean isMisnamed =
        nodes.stream()
            .anyMatch(
                node ->
                    node.kafka().lostVariables().stream()
                        .anyMatch(lost -> lost.meant().equals(node.kafka().clusterIdVariable())));
    if (isMisnamed
        || declared.size() > 1
        || unpinned.isEmpty()
        || !(declared.isEmpty() ? nodes : unpinned.values())
            .stream()
                .allMatch(
                    node ->
                        declaredId(node).isPresent()
                            || (Persistence.keepsNothing(node)
                                && node.kafka().unknownClusterId().isEmpty()))) {
      return Optional.empty();
    }
    ClusterId id = declared.stream().findFirst().orElseGet(() -> madeFor(nodes));
    List<Action> steps = new ArrayList<>();
    unpinned.values().forEach(node -> steps.addAll(node.site().pin(Optional.empty(), id)));
    return Optional.of(
        nodes
            .get(0)
            .fix(
                "pin " + id + " on every node. No volume can hold another ID.",
                Risk.REVERSIBLE,
                steps));
  }

  private static Optional<ClusterId> declaredId(Server node) {
    return node.kafka().node().formatStep().flatMap(FormatStep::declaredId);
  }

  /** The same for the same declaration, so that a report can be compared with the last. */
  private static ClusterId madeFor(List<Server> nodes) {
    UUID uuid =
        UUID.nameUUIDFromBytes(
            nodes.stream()
                .map(node -> node.kafka().node().config().settings().toString())
                .collect(joining())
                .getBytes(UTF_8));
    // Without its first bit, the ID does not start with a dash.
    byte[] bytes =
        ByteBuffer.allocate(16)
            .putLong(uuid.getMostSignificantBits() & Long.MAX_VALUE)
            .putLong(uuid.getLeastSignificantBits())
            .array();
    return new ClusterId(Base64.getUrlEncoder().withoutPadding().encodeToString(bytes));
  }
}
