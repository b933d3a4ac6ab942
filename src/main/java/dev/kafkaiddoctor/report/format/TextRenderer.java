package dev.kafkaiddoctor.report.format;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.Risk;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Claim;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Report;
import dev.kafkaiddoctor.report.Status;
import dev.kafkaiddoctor.report.Table;
import dev.kafkaiddoctor.report.Unchecked;
import dev.kafkaiddoctor.report.format.Page.Style;
import dev.kafkaiddoctor.text.Words;
import java.util.List;

/**
 * The report for a person: the verdict first.
 *
 * @param allFixes whether to spell out every fix, or only each finding's first
 */
public record TextRenderer(int width, boolean colour, boolean allFixes) implements Renderer {
  private static final int EMBEDDED_WIDTH = 100;

  @Override
  public String render(Report report, Status status) {
    Page page = new Page(width, colour);
    page.prose(0, Style.BOLD, "", report.verdict());
    report.context().forEach(line -> page.prose(0, Style.DIM, "", line));
    clusterIds(page, report);
    for (Table table : report.tables()) {
      page.blank();
      page.prose(0, Style.PLAIN, "", table.title());
      page.table(2, table.columns(), table.rows());
    }
    report.findings().forEach(finding -> finding(page, finding));
    if (!report.unchecked().isEmpty()) {
      page.blank();
      page.line(0, Style.BOLD, "Not checked");
      for (Unchecked gap : report.unchecked()) {
        page.prose(2, Style.PLAIN, "- ", gap.sentence());
      }
    }
    return page.toString();
  }

  /** One finding in plain text, for the formats that embed it. */
  static String plain(Finding finding) {
    Page page = new Page(EMBEDDED_WIDTH, false);
    new TextRenderer(EMBEDDED_WIDTH, false, true).finding(page, finding);
    return page.toString().strip();
  }

  private static void clusterIds(Page page, Report report) {
    List<List<String>> rows =
        report.claims().stream()
            .filter(claim -> claim.kind().equals(Claim.CLUSTER_ID))
            .map(
                claim ->
                    List.of(
                        new ClusterId(claim.value()).toString(), claim.source(), claim.detail()))
            .toList();
    // A report on several nodes has a row for each already.
    if (rows.size() > 2
        && !report.tables().isEmpty()
        && rows.stream().map(row -> row.get(0)).distinct().count() == 1) {
      page.prose(0, Style.DIM, "", "Cluster ID " + rows.get(0).get(0) + ", wherever it was found.");
    } else if (!rows.isEmpty()) {
      page.blank();
      page.table(2, List.of("cluster ID", "found in", ""), rows);
    }
  }

  private void finding(Page page, Finding finding) {
    Style style =
        switch (finding.severity()) {
          case ERROR -> Style.BOLD_RED;
          case WARNING -> Style.BOLD_YELLOW;
          case INFO -> Style.BOLD;
        };
    page.blank();
    page.line(
        0,
        style,
        Words.id(finding.severity().name())
            + "["
            + finding.code().id()
            + "]"
            + finding.scenario().map(scenario -> "  Scenario " + scenario).orElse("")
            + finding.location().filter(Origin::isInFile).map(origin -> "  " + origin).orElse(""));
    page.prose(2, Style.BOLD, "", finding.summary());
    finding.evidence().forEach(fact -> page.prose(2, Style.PLAIN, "- ", fact));
    List<Fix> fixes = finding.fixes();
    for (int i = 0; i < fixes.size(); i++) {
      Fix fix = fixes.get(i);
      if (i <= 1 || allFixes) {
        page.blank();
      }
      String risk = Words.id(fix.risk().name()).replace("s-data", "s data");
      Style emphasis = fix.risk() == Risk.DESTROYS_DATA ? Style.RED : Style.PLAIN;
      page.prose(2, emphasis, "", (i == 0 ? "Fix (" : "Or (") + risk + "): " + fix.title());
      if (i == 0 || allFixes) {
        steps(page, fix);
      } else if (fix.isRecovery() && fix.actions().get(0) instanceof Action.Recover) {
        page.line(4, Style.CYAN, "$ " + Shell.line(fix.steps().get(0).argv()));
      }
    }
    if (fixes.size() > 1 && !allFixes) {
      page.line(2, Style.DIM, "Add --all-fixes for the steps.");
    }
    finding
        .caution()
        .ifPresent(
            caution -> {
              page.blank();
              page.prose(2, Style.BOLD, "", caution);
            });
  }

  private static void steps(Page page, Fix fix) {
    boolean numbered = fix.steps().size() > 1;
    int indent = numbered ? 9 : 6;
    int number = 0;
    for (Step step : fix.steps()) {
      number++;
      page.prose(4, Style.PLAIN, numbered ? number + ". " : "", step.text());
      if (!step.argv().isEmpty()) {
        page.line(indent, Style.CYAN, "$ " + Shell.line(step.argv()));
      }
      step.lines().forEach(line -> page.line(indent, Style.GREEN, line));
      step.edit()
          .ifPresent(
              edit -> {
                page.line(
                    indent, Style.DIM, edit.file() + (edit.line() > 0 ? ":" + edit.line() : ""));
                edit.from().lines().forEach(line -> page.line(indent, Style.RED, "- " + line));
                edit.to().lines().forEach(line -> page.line(indent, Style.GREEN, "+ " + line));
              });
    }
    if (!fix.verify().isEmpty()) {
      page.line(4, Style.PLAIN, "Verify: " + Shell.line(fix.verify()));
    }
  }
}
