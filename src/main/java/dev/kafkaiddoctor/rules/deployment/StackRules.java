package dev.kafkaiddoctor.rules.deployment;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.HostPort;
import dev.kafkaiddoctor.kafka.Listener;
import dev.kafkaiddoctor.model.FormatStep;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.model.Setting;
import dev.kafkaiddoctor.model.deployment.DeclaredClient;
import dev.kafkaiddoctor.model.deployment.DeclaredContainer;
import dev.kafkaiddoctor.model.deployment.DeclaredStack;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.Risk;
import dev.kafkaiddoctor.plan.Site;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.ClientCode;
import dev.kafkaiddoctor.report.DeploymentCode;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The questions about a stack that no single cluster in it can answer. */
record StackRules(DeclaredStack stack, List<Server> nodes) {
  private static final Pattern WITHDRAWN =
      Pattern.compile(
          "((index\\.|registry-1\\.)?docker\\.io/)?bitnami/((?<server>kafka|zookeeper)([:@].*)?|[\\w-]+:\\d.*)");

  void check(Findings findings) {
    checkImages(findings);
    stack.others().clients().forEach(client -> checkClient(client, findings));
    Map<List<Object>, List<Server>> alike = new LinkedHashMap<>();
    for (Server node : nodes) {
      if (node.surely(NodeConfig::isController) && VoterRule.voters(node).size() == 1) {
        Object id =
            node.kafka()
                .node()
                .formatStep()
                .flatMap(FormatStep::declaredId)
                .map(ClusterId::value)
                .orElse(node.workload());
        alike
            .computeIfAbsent(
                List.of(id, node.network().namespace(), node.container().profiles()),
                any -> new ArrayList<>())
            .add(node);
      }
    }
    alike.values().stream()
        .filter(StackRules::areMeantAsOne)
        .forEach(group -> findings.add(separateQuorums(group)));
  }

  /**
   * A mirror may still have them, so only Docker Hub's names count. Bitnami's other releases went
   * too, and one that is left in a server's file would still fail the pull.
   */
  private void checkImages(Findings findings) {
    Set<String> files = new HashSet<>();
    List<Setting> gone = new ArrayList<>();
    for (Setting image : stack.images()) {
      Matcher name = WITHDRAWN.matcher(image.value());
      if (name.matches()) {
        gone.add(image);
        if (name.group("server") != null) {
          files.add(image.origin().place());
        }
      }
    }
    gone.removeIf(image -> !files.contains(image.origin().place()));
    if (!gone.isEmpty()) {
      // A host's copy of "latest" may be an older release than the one that a new pull would get.
      List<Step> steps =
          gone.stream()
                  .allMatch(
                      image ->
                          image.value().matches(".*(:\\d|@).*")
                              && image.origin().text().contains("bitnami/"))
              ? gone.stream()
                  .flatMap(
                      image ->
                          Site.HOST
                              .change(new Setting("bitnami/", image.origin()), "bitnamilegacy/")
                              .stream())
                  .toList()
              : List.of(
                  Step.manual(
                      "Write bitnamilegacy in place of bitnami in each image, with the tag of the"
                          + " release that you run."));
      findings.add(
          Finding.of(
                  DeploymentCode.IMAGE_WITHDRAWN,
                  Impact.WARNING,
                  "Docker Hub no longer has "
                      + Words.list(gone.stream().map(Setting::value).distinct().toList())
                      + ", so a host that has no copy cannot start this.")
              .at(gone.get(0).origin())
              .because(
                  "bitnamilegacy has the same images, and gets no updates. In the long run, move to"
                      + " one that does, such as apache/kafka.")
              .fix(
                  new Fix(
                      "take the same images from bitnamilegacy.",
                      Risk.REVERSIBLE,
                      steps,
                      Stream.concat(Stream.of(Advice.DOCTOR), stack.invocation().stream())
                          .toList())));
    }
  }

  /** Clusters that are meant to be apart each count from node 1, as a mirror's two sides do. */
  private static boolean areMeantAsOne(List<Server> group) {
    boolean replicas = group.stream().map(Server::workload).distinct().count() == 1;
    return group.size() > 1
        && group.stream()
            .allMatch(
                node ->
                    node.addresses()
                        .nearby(node, VoterRule.voters(node).get(0).address())
                        .equals(List.of(node)))
        && (replicas || group.stream().map(Server::nodeId).distinct().count() == group.size());
  }

  private static Finding separateQuorums(List<Server> group) {
    Server second = group.get(1);
    return Finding.of(
            NodeCode.QUORUM_CONFIG_INVALID,
            Impact.WARNING,
            Words.list(group)
                + " each list only themselves as voter, so they are "
                + group.size()
                + " clusters that share no topic.")
        .causedBy(Cause.SEPARATE_QUORUMS)
        .at(second.originOf(Keys.VOTERS))
        .fix(
            second.fix(
                "say which it is to be.",
                Step.manual(
                    "For one cluster, give each node its own ID and all of them one voter list. For"
                        + " several, give each its own cluster ID.")))
        .beware("Quorums that have run cannot be joined: the topics of all but one are lost.");
  }

  private void checkClient(DeclaredClient client, Findings findings) {
    DeclaredContainer from = client.container();
    for (HostPort address : client.addresses()) {
      nodes.stream()
          .limit(1)
          .flatMap(any -> any.addresses().nearby(stack, from, address).stream())
          .filter(
              node ->
                  node.isKafka() && !node.network().loopback().equals(from.network().loopback()))
          .findFirst()
          .ifPresent(
              node ->
                  Destination.byName(from, address, node).listener().stream()
                      .flatMap(
                          reached ->
                              node.advertised().stream()
                                  .filter(listener -> listener.name().equals(reached.name())))
                      .filter(listener -> listener.address().isLoopback())
                      .forEach(
                          listener -> findings.add(sentToItself(client, address, node, listener))));
    }
  }

  private static Finding sentToItself(
      DeclaredClient client, HostPort address, Server node, Listener reached) {
    Map<String, String> protocols =
        node.find(config -> Optional.of(config.listeners().protocols())).orElse(Map.of());
    Action cure =
        node.advertised().stream()
            .filter(
                listener ->
                    !listener.address().isLoopback()
                        && node.addresses().nearby(node, listener.address()).contains(node))
            .filter(
                listener ->
                    Objects.equals(protocols.get(listener.name()), protocols.get(reached.name())))
            .findFirst()
            .<Action>map(
                listener ->
                    new Action.ChangeValue(
                        client.bootstrap(),
                        client
                            .bootstrap()
                            .value()
                            .replace(address.toString(), listener.address().toString())))
            .orElse(
                Step.manual(
                    "Give "
                        + node.workload()
                        + " a listener that advertises its container's name, and use that one."));
    return Finding.of(
            ClientCode.ADVERTISED_ADDRESS_UNREACHABLE,
            Impact.WARNING,
            client.container().workload()
                + " bootstraps at "
                + address
                + ", where "
                + node.workload()
                + " sends it on to "
                + reached.address()
                + ", which is its own container.")
        .causedBy(Cause.LOOPBACK_ADVERTISED)
        .at(client.bootstrap().origin())
        .fix(node.fix("use a listener that is advertised to containers.", cure));
  }
}
