package dev.kafkaiddoctor.backup;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.kafkaiddoctor.model.BackedUp;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.Risk;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Claim;
import dev.kafkaiddoctor.report.Code;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.RecoveryCode;
import dev.kafkaiddoctor.report.Report;
import dev.kafkaiddoctor.rules.data.BackupRule;
import dev.kafkaiddoctor.source.backup.Backup;
import dev.kafkaiddoctor.source.backup.BackupFile;
import dev.kafkaiddoctor.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the doctor says about a backup. */
public final class BackupReports {
  private BackupReports() {}

  public static Report unusable(String file, BackupFile.Unusable unusable, Code code) {
    Findings findings = new Findings();
    Cause cause =
        switch (unusable.kind) {
          case FOREIGN -> Cause.NOT_A_BACKUP;
          case DAMAGED -> Cause.BACKUP_DAMAGED;
          case NEWER -> Cause.NEWER_FORMAT;
        };
    findings.add(
        Finding.of(code, Impact.ERROR, file + " cannot be used: " + unusable.getMessage() + ".")
            .causedBy(cause)
            .fix(
                byHand(
                    cause == Cause.NEWER_FORMAT
                        ? "use the release of the doctor that wrote it."
                        : "use an earlier backup, or take a new one.")));
    return Report.of(file + " is not a backup that can be restored.", true, findings);
  }

  private static Fix byHand(String title) {
    return new Fix(title, Risk.READ_ONLY, List.of(), List.of());
  }

  public static Report notTaken(Findings why) {
    return Report.of("No backup was written. An earlier one is as it was.", true, why);
  }

  /** Why a new backup must not take the place of one that is there, if it must not. */
  public static Optional<Finding> objection(String file, BackedUp last, BackedUp next) {
    Optional<Finding> objection = Optional.empty();
    if (!last.clusterId().equals(next.clusterId())) {
      objection =
          Optional.of(
              Finding.of(
                      RecoveryCode.BACKUP_REFUSED,
                      Impact.ERROR,
                      file
                          + " is a backup of the cluster "
                          + last.clusterId()
                          + ", and this is "
                          + next.clusterId()
                          + ".")
                  .causedBy(Cause.ANOTHER_CLUSTER));
    } else if (last.mode() == next.mode()) {
      objection =
          BackupRule.fallenBack(last, next.metadata())
              .map(
                  sign ->
                      Finding.of(
                              RecoveryCode.BACKUP_REFUSED,
                              Impact.ERROR,
                              file + " is newer than the metadata that was read: " + sign + ".")
                          .causedBy(Cause.OLDER_COPY));
    }
    return objection.map(
        finding ->
            finding.fix(
                byHand(
                    "keep that file, since it may be the last good copy. If the cluster is as it"
                        + " should be, move it away.")));
  }

  public static Report written(String file, Backup backup, BackedUp content, Findings findings) {
    findings.add(
        Finding.of(
            RecoveryCode.BACKUP_WRITTEN,
            Impact.INFO,
            "It holds secrets: credentials, tokens and passwords in configs. "
                + (file.equals("-") ? "Encrypt it." : "Only its owner can read it.")));
    addGauges(content, findings);
    String from =
        backup.label().live()
            ? ""
            : " The cluster gave no answer, so it is a copy of a stopped node's files, and may not"
                + " be the newest.";
    return Report.of(
            "The backup is written" + (file.equals("-") ? "" : " to " + file) + "." + from,
            true,
            findings)
        .withContext(describe(backup, content));
  }

  /** With the cluster as it is today, where that was asked for and read. */
  public static Report checked(
      Backup backup, String file, Optional<Backup> today, Findings findings) {
    BackedUp content = backup.withoutSecrets(file);
    addGauges(content, findings);
    String verdict = file + " is whole.";
    if (today.filter(now -> !now.label().clusterId().equals(content.clusterId())).isPresent()) {
      findings.add(
          Finding.of(
                  RecoveryCode.BACKUP_REFUSED,
                  Impact.ERROR,
                  "It is of the cluster "
                      + content.clusterId()
                      + ", and this is "
                      + today.get().label().clusterId()
                      + ".")
              .causedBy(Cause.ANOTHER_CLUSTER)
              .fix(byHand("take a backup of this cluster.")));
      verdict = file + " is whole, but is of another cluster.";
    } else if (today.isPresent()) {
      Drift drift = Drift.between(backup, today.get());
      findings.add(new Claim(Claim.BACKUP_DRIFT, Integer.toString(drift.size()), file, ""));
      verdict +=
          drift.size() == 0
              ? " A restore today would bring all of the metadata back."
              : " A restore today would miss " + Words.count(drift.size(), "later change") + ".";
      if (drift.size() > 0) {
        findings.add(
            Finding.of(
                    RecoveryCode.BACKUP_DRIFT,
                    Impact.WARNING,
                    "The cluster has changed since the backup.")
                .because(drift.forARestore())
                .fix(byHand("take a new backup.")));
      }
    }
    return Report.of(verdict, true, findings).withContext(describe(backup, content));
  }

  private static void addGauges(BackedUp content, Findings findings) {
    findings.add(
        new Claim(
            Claim.BACKUP_TIME,
            Long.toString(content.taken().getEpochSecond()),
            content.file(),
            ""));
  }

  private static List<String> describe(Backup backup, BackedUp content) {
    Map<String, Long> kinds =
        content.settings().stream()
            .collect(
                groupingBy(
                    name ->
                        Stream.of("config", "ACL", "quota")
                            .filter(kind -> name.startsWith("the " + kind + " "))
                            .findFirst()
                            .orElse("credential"),
                    counting()));
    List<String> lines = new ArrayList<>();
    lines.add(
        "Cluster %s in %s mode: %s, %s, %s."
            .formatted(
                content.clusterId(),
                content.mode(),
                Words.count(content.metadata().topics().size(), "topic"),
                Words.count(
                    content.metadata().topics().values().stream()
                        .filter(topic -> !topic.deleting())
                        .mapToInt(topic -> topic.replicas().size())
                        .sum(),
                    "partition"),
                Words.list(
                    Stream.of("config", "ACL", "quota", "credential")
                        .map(kind -> Words.count(kinds.getOrDefault(kind, 0L), kind))
                        .toList())));
    lines.add(
        "As of %s (%s), from %s%s."
            .formatted(
                content.taken().truncatedTo(ChronoUnit.SECONDS),
                Words.ago(content.taken(), Instant.now()),
                backup.label().source(),
                content
                    .metadata()
                    .history()
                    .map(log -> ", up to offset " + log.endOffset())
                    .orElse("")));
    if (backup instanceof Backup.OfZnodes stored && !stored.znodes().exact()) {
      lines.add(
          "ZooKeeper kept changing meanwhile. Each topic is whole, and one that was made or deleted"
              + " in those seconds is left out.");
    }
    return lines;
  }
}
