package dev.kafkaiddoctor.recover;

import static java.util.stream.Collectors.joining;

import dev.kafkaiddoctor.model.SshHost;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.Risk;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.RecoveryCode;
import dev.kafkaiddoctor.report.Report;
import dev.kafkaiddoctor.report.Table;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A plan as a report: what comes back, what does not, and what to do in which order. */
public final class PlanPage {
  private final RecoveryPlan plan;
  private final PlanFolder folder;
  private final int rows;

  private PlanPage(RecoveryPlan plan, PlanFolder folder, int rows) {
    this.plan = plan;
    this.folder = folder;
    this.rows = rows;
  }

  /** Lists at most so many topics, and as many partitions. */
  public static Report of(RecoveryPlan plan, PlanFolder folder, int rows) {
    return new PlanPage(plan, folder, rows).report();
  }

  /** What is left to do once some parts are applied, and perhaps others are still missing. */
  public static Report applied(
      RecoveryPlan plan, PlanFolder folder, List<Part> done, Optional<String> elsewhere) {
    PlanPage page = new PlanPage(plan, folder, 0);
    List<Step> steps = new ArrayList<>();
    elsewhere.ifPresent(
        nodes ->
            steps.add(
                Step.manual(
                    "Unless that is done, copy "
                        + folder.path()
                        + " to the hosts of "
                        + nodes
                        + ", and apply it there.")));
    steps.addAll(page.starts());
    steps.add(page.doctor("Check that every partition is served in full.", "--verify"));
    Findings findings = new Findings();
    findings.add(
        Finding.of(RecoveryCode.RECOVERY_PLANNED, Impact.INFO, "What is left to do:")
            .because(
                "Until Kafka has run, --undo="
                    + folder.path()
                    + " takes everything back. "
                    + folder.pageFile()
                    + " has the steps after the first start.")
            .fix(new Fix("start the cluster.", Risk.REVERSIBLE, steps, List.of())));
    return Report.of(
        "The plan is applied on "
            + Words.list(done.stream().map(part -> "node " + part.nodeId()).toList())
            + ".",
        true,
        findings);
  }

  private Report report() {
    Findings findings = new Findings();
    if (!plan.losses().isEmpty()) {
      findings.add(
          Finding.of(RecoveryCode.RECOVERY_LOSSES, Impact.WARNING, "What does not come back:")
              .because(cut(plan.losses(), 2 * (long) rows)));
    }
    boolean advises = plan.parts().isEmpty();
    findings.add(
        Finding.of(
                RecoveryCode.RECOVERY_PLANNED,
                Impact.INFO,
                advises ? "No recovery is needed." : "Before you begin:")
            .because(plan.notes())
            .because(advises ? List.of() : List.of(setAside()))
            .fix(
                new Fix(
                    advises ? "use the metadata that exists." : "carry the plan out.",
                    Risk.REVERSIBLE,
                    advises ? plan.advice() : steps(),
                    List.of())));
    return Report.of(plan.route().sentence() + " Nothing has been changed.", true, findings)
        .withContext(context())
        .withTables(advises ? List.of() : List.of(topics(), partitions(), changes()));
  }

  private List<String> cut(List<String> lines, long most) {
    return lines.size() <= most
        ? lines
        : Stream.concat(
                lines.stream().limit(most),
                Stream.of(folder.pageFile() + " has " + (lines.size() - most) + " more."))
            .toList();
  }

  private List<String> context() {
    List<String> lines = new ArrayList<>();
    if (!plan.topics().isEmpty()) {
      lines.add(
          "Cluster %s in %s mode: %s, %s, %s."
              .formatted(
                  plan.clusterId(),
                  plan.mode(),
                  Words.count(plan.topics().size(), "topic"),
                  Words.count(plan.partitionCount(), "partition"),
                  Words.bytes(plan.topics().stream().mapToLong(RecoveryPlan.Topic::bytes).sum())));
    }
    plan.donor()
        .ifPresent(
            donor ->
                lines.add(
                    "The metadata log of "
                        + donor.label()
                        + " is kept, with the topic configs, ACLs, quotas and credentials that it"
                        + " has."));
    if (plan.metadata().filter(RecoveryPlan.Metadata::fromBackup).isPresent()) {
      lines.add(
          folder.backup()
              + " is a copy of the backup, with its secrets. Delete it once the cluster is"
              + " verified.");
    }
    lines.add(
        "The plan is " + folder.planFile() + ", and its whole page " + folder.pageFile() + ".");
    return lines;
  }

  private String setAside() {
    return "Nothing is deleted. What is replaced goes into "
        + Words.list(plan.parts().stream().map(Part::workFolder).distinct().toList())
        + " in the same log dir, a folder that Kafka passes over.";
  }

  /** Kafka's own topics come last, so that a cut list shows the users'. */
  private Stream<RecoveryPlan.Topic> inOrder() {
    return plan.topics().stream().sorted(Comparator.comparing(PlanPage::isKafkas));
  }

  private static boolean isKafkas(RecoveryPlan.Topic topic) {
    return topic.name().startsWith("__");
  }

  private Table topics() {
    return table(
        "Topics",
        List.of("topic", "partitions", "size", "configs"),
        inOrder()
            .map(
                topic ->
                    List.of(
                        topic.name(),
                        Integer.toString(topic.partitions().size()),
                        Words.bytes(topic.bytes()),
                        topic.rebuilt()
                            ? "lost"
                            : topic.configs().isEmpty() ? "kept" : "kept, but see the steps")),
        plan.topics().size());
  }

  private Table partitions() {
    return table(
        plan.metadata().isPresent() ? "Leaders" : "The most complete replicas",
        List.of("partition", "size", "end offset", "leader", "replicas", "why"),
        inOrder()
            .flatMap(
                topic ->
                    topic.partitions().stream()
                        .map(
                            partition ->
                                List.of(
                                    topic.name() + "-" + partition.partition(),
                                    Words.bytes(partition.bytes()),
                                    partition.endOffset() < 0
                                        ? "unknown"
                                        : Long.toString(partition.endOffset()),
                                    Integer.toString(partition.leader()),
                                    partition.replicas().stream()
                                        .map(String::valueOf)
                                        .collect(joining(",")),
                                    partition.why()))),
        plan.partitionCount());
  }

  private Table changes() {
    List<List<String>> lines = new ArrayList<>();
    for (Part part : plan.parts()) {
      part.changes().stream()
          .filter(Change::takesEffect)
          .forEach(change -> lines.add(List.of(Integer.toString(part.nodeId()), change.title())));
    }
    return new Table("Changes", List.of("node", "what --apply does"), lines);
  }

  private Table table(String title, List<String> columns, Stream<List<String>> all, long count) {
    return new Table(
        count > rows ? title + ", the first " + rows + " of " + count : title,
        columns,
        all.limit(rows).toList());
  }

  private List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    steps.addAll(
        once(
            plan.parts().stream()
                .sorted(Comparator.comparing(Part::controller))
                .flatMap(part -> part.stop().stream())));
    List<String> hosts =
        Stream.concat(plan.logSources().stream(), plan.parts().stream())
            .map(Part::host)
            .distinct()
            .toList();
    steps.add(
        doctor(
            hosts.size() == 1 || !plan.options().isEmpty()
                ? "Apply the plan."
                : "Copy this folder to "
                    + String.join(", then on to ", hosts)
                    + ", and apply it on each.",
            "--apply"));
    steps.addAll(starts());
    steps.add(doctor("Check that every partition is served in full.", "--verify"));
    steps.addAll(configs());
    return steps;
  }

  private List<Step> starts() {
    List<Step> starts =
        once(
            plan.parts().stream()
                .sorted(Comparator.comparing(part -> !part.controller()))
                .flatMap(part -> part.start().stream()));
    boolean byHand = starts.stream().allMatch(step -> step.argv().isEmpty());
    return byHand && plan.parts().stream().filter(Part::controller).count() > 1
        ? Stream.concat(
                Stream.of(
                    Step.manual(
                        "Do not wait between the controllers' starts: none is up until most are.")),
                starts.stream())
            .toList()
        : starts;
  }

  /** The replicas of one workload share their commands. */
  private static List<Step> once(Stream<Step> steps) {
    Set<List<String>> said = new HashSet<>();
    return steps.filter(step -> step.argv().isEmpty() || said.add(step.argv())).toList();
  }

  /** Only what removes no record is a command. */
  private List<Step> configs() {
    Part broker =
        plan.parts().stream()
            .filter(part -> part.advertised().isPresent())
            .findFirst()
            .orElse(plan.parts().get(0));
    List<Step> steps = new ArrayList<>();
    inOrder()
        .forEach(
            topic ->
                topic
                    .later()
                    .forEach(
                        later ->
                            steps.add(
                                later
                                    .change()
                                    .map(
                                        change ->
                                            Step.run(later.text(), command(broker, topic, change)))
                                    .orElse(Step.manual(later.text())))));
    if (steps.stream()
        .anyMatch(step -> step.argv().contains("--command-config=" + Part.CLIENT_CONFIG))) {
      steps.add(
          0,
          Step.manual(
              "The brokers' listener is secured. Put its security.protocol, and a login that may"
                  + " alter configs, into "
                  + Part.CLIENT_CONFIG
                  + "."));
    }
    return steps.size() <= rows
        ? steps
        : Stream.concat(
                steps.stream().limit(rows / 2),
                Stream.of(Step.manual(folder.pageFile() + " has the other topics.")))
            .toList();
  }

  private static List<String> command(Part broker, RecoveryPlan.Topic topic, String change) {
    List<String> words =
        Stream.of(
                Stream.of(
                    broker.tool("kafka-configs"),
                    "--bootstrap-server=" + broker.advertised().orElse("HOST:PORT")),
                broker.commandConfig().map(file -> "--command-config=" + file).stream(),
                Stream.of(
                    "--alter", "--entity-type=topics", "--entity-name=" + topic.name(), change))
            .flatMap(each -> each)
            .toList();
    boolean overSsh = broker.exec().indexOf("ssh") == 0;
    return Stream.concat(broker.exec().stream(), (overSsh ? SshHost.quoted(words) : words).stream())
        .toList();
  }

  private Step doctor(String text, String option) {
    return Step.run(text, Advice.DOCTOR, "recover", option + "=" + folder.path());
  }
}
