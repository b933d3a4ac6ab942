package dev.kafkaiddoctor.rules.container;

import dev.kafkaiddoctor.model.EntryRefusal;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.model.container.Instance;
import dev.kafkaiddoctor.model.deployment.DeclaredKafka;
import dev.kafkaiddoctor.model.deployment.LostVariable;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Code;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.Rule;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.rules.deployment.UnpinnedIdRule;
import dev.kafkaiddoctor.rules.facts.Disks;
import java.util.List;
import java.util.Optional;

/** Do the variables reach the image, and does its entry script accept them? */
public final class EntryScriptRule implements Rule {
  @Override
  public void check(Member member, Findings findings) {
    if (member.place().declared().orElse(null) instanceof DeclaredKafka kafka
        && kafka.container().instance().filter(Instance::running).isEmpty()) {
      kafka.lostVariables().stream()
          .filter(any -> !member.place().isLive())
          .forEach(lost -> findings.add(lost(member, kafka, lost)));
      kafka.refusals().stream()
          .filter(refusal -> !isSaidBetter(member, refusal))
          .filter(
              refusal ->
                  refusal.onBlankStorage().isEmpty()
                      || member.storage().dirs().stream().allMatch(dir -> dir.meta().isAbsent()))
          .forEach(refusal -> findings.add(refused(member, kafka, refusal)));
    }
  }

  /** Whether the script stops for want of a mode, so that all else would only follow from that. */
  public static boolean leavesNoMode(Member member) {
    return member.place().declared().orElse(null) instanceof DeclaredKafka kafka
        && !kafka.refusals().isEmpty()
        && member.surely(
            config -> !config.has(Keys.PROCESS_ROLES) && !config.has(Keys.ZOOKEEPER_CONNECT));
  }

  /** The config rules know why a release without ZooKeeper wants roles. */
  private static boolean isSaidBetter(Member member, EntryRefusal refusal) {
    return refusal.variable().endsWith("PROCESS_ROLES")
        && member.config().has(Keys.ZOOKEEPER_CONNECT)
        && !member.kafka().hasZooKeeperMode();
  }

  private static Finding refused(Member member, DeclaredKafka kafka, EntryRefusal refusal) {
    String variable = refusal.variable();
    boolean present = refusal.present().isPresent();
    String summary =
        "The entry script of "
            + kafka.image()
            + " exits, because the container has "
            + (present ? "" : "no ")
            + variable
            + ".";
    Advice advice = new Advice(member);
    if (refusal.onBlankStorage().isPresent()) {
      return Finding.of(
              NodeCode.STORAGE_UNFORMATTED,
              Impact.STOPS_NODE,
              "The entry script of %s cannot prepare blank storage for this %s: %s."
                  .formatted(kafka.image(), variable, refusal.onBlankStorage().get()))
          .at(refusal.present().orElseThrow())
          .causedBy(Cause.ENTRY_SCRIPT)
          .fix(
              advice.byHand(
                  "use this image only for one combined node.",
                  "Remove " + variable + ", or take an image that can form a cluster."));
    }
    if (variable.endsWith("CLUSTER_ID")) {
      Finding unpinned = UnpinnedIdRule.unpinned(advice, kafka, Impact.STOPS_NODE, summary);
      return Disks.of(member)
          .clusterId()
          .map(
              stored ->
                  unpinned.withFixes(
                      List.of(
                          advice.reversible(
                              "pin the ID that is on disk, " + stored + ".",
                              new Action.PinClusterId(Optional.empty(), stored),
                              new Action.Start()))))
          .map(finding -> finding.causedBy(Cause.ENTRY_SCRIPT))
          .orElse(unpinned);
    }
    Code code =
        variable.contains("ZOOKEEPER")
            ? NodeCode.ZOOKEEPER_CONFIG_INVALID
            : variable.matches(".*(ROLES|CONTROLLER).*")
                ? NodeCode.QUORUM_CONFIG_INVALID
                : NodeCode.LISTENER_CONFIG_INVALID;
    Finding plain = Finding.of(code, Impact.STOPS_NODE, summary);
    Finding finding = refusal.present().map(plain::at).orElse(plain);
    if (refusal.present().filter(EntryScriptRule::isServiceLink).isPresent()) {
      return byServiceLink(member, finding);
    }
    return finding
        .causedBy(Cause.ENTRY_SCRIPT)
        .fix(
            advice.reversible(
                "give the image what it demands.",
                refusal
                    .present()
                    .filter(origin -> origin.text().contains(variable))
                    .<Action>map(
                        origin -> new Action.EditLine("Remove " + variable + ".", origin, ""))
                    .orElse(Step.manual((present ? "Remove " : "Set ") + variable + "."))));
  }

  public static boolean isServiceLink(Origin origin) {
    return origin.name().equals(EntryRefusal.SERVICE_LINK);
  }

  /** The cause and the cure of a fault that comes from the kubelet's KAFKA_PORT. */
  public static Finding byServiceLink(Member member, Finding finding) {
    Action cure =
        member
            .place()
            .declared()
            .filter(any -> !member.place().isLive())
            .flatMap(declared -> declared.container().network().pod())
            .<Action>map(pod -> new Action.SetField(pod.serviceLinks(), "false"))
            .orElse(Step.manual("Set enableServiceLinks: false in the pod's spec."));
    return finding
        .causedBy(Cause.SERVICE_LINKS)
        .because("Kubernetes sets KAFKA_PORT=tcp://... in every pod beside a Service named kafka.")
        .fix(new Advice(member).reversible("turn service links off.", cure));
  }

  private static Finding lost(Member member, DeclaredKafka kafka, LostVariable lost) {
    Advice advice = new Advice(member);
    Origin origin = lost.origin();
    String name = origin.name().strip();
    Finding finding =
        switch (lost.cause()) {
          case BLANK_IN_NAME ->
              misread(
                      Impact.ERROR,
                      "The blank beside \"=\" makes the variable \""
                          + origin.name()
                          + "\", not "
                          + name
                          + ". Recent Compose refuses the file.")
                  .fix(
                      advice.reversible(
                          "remove the blanks.",
                          rewrite(
                              origin,
                              origin.text().replaceFirst("\\h*=\\h*", "="),
                              "Write " + name + "=VALUE.")));
          case OTHER_IMAGES_NAME ->
              misread(
                      Impact.WARNING,
                      kafka.image() + " does not read " + name + ", but " + lost.meant() + ".")
                  .fix(
                      advice.reversible(
                          "use this image's name for it.",
                          lost.malformedId()
                              ? Step.manual(
                                  "Its value is no cluster ID, so set "
                                      + lost.meant()
                                      + " to the one that the node has stored, or to a new one from"
                                      + " kafka-storage random-uuid.")
                              : rewrite(
                                  origin,
                                  origin.text().replace(name, lost.meant()),
                                  "Rename it to " + lost.meant() + ".")))
                  .beware(
                      "If the node has run, it did so without this value: run diagnose on it before"
                          + " the value takes effect.");
          case NOT_A_STRING ->
              misread(
                      Impact.WARNING,
                      "The value of "
                          + name
                          + " is not quoted, and Kubernetes takes only strings: it is refused, or"
                          + " dropped on the way.")
                  .fix(
                      advice.reversible(
                          "quote it.",
                          rewrite(
                              origin,
                              origin.text().replaceFirst("(value: +)([\\w.+-]+)", "$1\"$2\""),
                              "Put the value in double quotes, in the template too.")));
        };
    return finding.at(origin).causedBy(Cause.valueOf(lost.cause().name()));
  }

  private static Finding misread(Impact impact, String summary) {
    return Finding.of(NodeCode.CONFIG_MISREAD, impact, summary);
  }

  private static Step rewrite(Origin origin, String to, String text) {
    return to.equals(origin.text())
        ? Step.manual(text)
        : Step.edit(text, new Step.Edit(origin.place(), origin.line(), origin.text(), to));
  }
}
