package dev.kafkaiddoctor.report.format;

import static dev.kafkaiddoctor.report.format.JsonText.object;

import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Proof;
import dev.kafkaiddoctor.report.Report;
import dev.kafkaiddoctor.report.Status;
import dev.kafkaiddoctor.report.Unchecked;
import dev.kafkaiddoctor.text.Words;
import java.util.Map;
import java.util.Optional;

/** The report for a script. docs/report.schema.json describes it. */
public final class JsonRenderer implements Renderer {
  private static final int SCHEMA_VERSION = 1;

  @Override
  public String render(Report report, Status status) {
    return JsonText.of(
        object(
            "schemaVersion",
            SCHEMA_VERSION,
            "status",
            Words.id(status.name()),
            "willStart",
            report.start().will(),
            "safeToStart",
            report.start().safe(),
            "proofs",
            report.start().proofs().stream().map(JsonRenderer::proof).toList(),
            "startOrder",
            Optional.of(report.start().order()).filter(order -> !order.isEmpty()),
            "verdict",
            report.verdict(),
            "context",
            report.context(),
            "claims",
            report.claims(),
            "tables",
            report.tables(),
            "findings",
            report.findings().stream().map(JsonRenderer::finding).toList(),
            "unchecked",
            report.unchecked().stream().map(JsonRenderer::gap).toList()));
  }

  private static Map<String, Object> proof(Proof proof) {
    return object(
        "condition",
        Words.id(proof.condition().name()),
        "result",
        Words.id(proof.result().name()),
        "why",
        proof.why());
  }

  private static Map<String, Object> gap(Unchecked gap) {
    return object(
        "what", gap.what(), "why", gap.why(), "how", gap.how(), "decisive", gap.decisive());
  }

  private static Map<String, Object> finding(Finding finding) {
    return object(
        "code", finding.code().id(),
        "severity", Words.id(finding.severity().name()),
        "scenario", finding.scenario(),
        "cause", finding.cause().map(Cause::id),
        "summary", finding.summary(),
        "location",
            finding
                .location()
                .filter(Origin::isInFile)
                .map(at -> object("file", at.place(), "line", at.line())),
        "evidence", finding.evidence(),
        "fixes", finding.fixes().stream().map(JsonRenderer::fix).toList(),
        "caution", finding.caution());
  }

  private static Map<String, Object> fix(Fix fix) {
    return object(
        "title", fix.title(),
        "risk", Words.id(fix.risk().name()),
        "steps", fix.steps().stream().map(JsonRenderer::step).toList(),
        "verify", fix.verify());
  }

  private static Map<String, Object> step(Step step) {
    Map<String, Object> fields = object("text", step.text());
    if (!step.argv().isEmpty()) {
      fields.put("argv", step.argv());
    }
    if (!step.lines().isEmpty()) {
      fields.put("lines", step.lines());
    }
    step.edit().ifPresent(edit -> fields.put("edit", edit));
    return fields;
  }
}
