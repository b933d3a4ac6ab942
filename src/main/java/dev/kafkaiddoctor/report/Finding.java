package dev.kafkaiddoctor.report;

import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.text.Redactor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One incident.
 *
 * @param scenario follows from the cause, and from what the user said
 * @param evidence facts, each with its source
 * @param fixes best first
 * @param caution what the tempting shortcut would cost
 */
public record Finding(
    Code code,
    Impact impact,
    String summary,
    Optional<Scenario> scenario,
    Optional<Cause> cause,
    Optional<Origin> location,
    List<String> evidence,
    List<Fix> fixes,
    Optional<String> caution) {

  public static Finding of(Code code, Impact impact, String summary) {
    return new Finding(
        code,
        impact,
        Redactor.sentence(summary),
        code.scenario(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        List.of(),
        Optional.empty());
  }

  public Severity severity() {
    return impact.severity();
  }

  public Finding restated(Impact otherImpact, String otherSummary) {
    return new Finding(
        code, otherImpact, otherSummary, scenario, cause, location, evidence, fixes, caution);
  }

  public Finding causedBy(Cause which) {
    return in(which.scenario().or(code::scenario), Optional.of(which));
  }

  /** Only the user can call data disposable, so no cause leads to scenario A. */
  public Finding disposable() {
    return in(Optional.of(Scenario.A), cause);
  }

  /** Where the user asserts the cluster's ID, nothing is merely to be pinned. */
  public Finding asserted() {
    return in(scenario.map(which -> which == Scenario.B ? Scenario.D : which), cause);
  }

  /** ZooKeeper mode has no ID to pin. */
  public Finding outsideKraft() {
    return in(scenario.filter(which -> which != Scenario.B), cause);
  }

  /** Where the evidence, such as a log, cannot tell the scenarios apart. */
  public Finding withoutScenario() {
    return in(Optional.empty(), cause);
  }

  private Finding in(Optional<Scenario> which, Optional<Cause> why) {
    return new Finding(code, impact, summary, which, why, location, evidence, fixes, caution);
  }

  public Finding at(Origin where) {
    return new Finding(
        code, impact, summary, scenario, cause, Optional.of(where), evidence, fixes, caution);
  }

  public Finding because(String fact) {
    return because(List.of(fact));
  }

  public Finding because(List<String> facts) {
    List<String> all =
        Stream.concat(evidence.stream(), facts.stream().map(Redactor::sentence)).toList();
    return new Finding(code, impact, summary, scenario, cause, location, all, fixes, caution);
  }

  /** Adds a fix after the present ones. */
  public Finding fix(Fix fix) {
    return withFixes(Stream.concat(fixes.stream(), Stream.of(fix)).toList());
  }

  /** The same, for a fix that does not always apply. */
  public Finding fix(Optional<Fix> fix) {
    return fix.map(this::fix).orElse(this);
  }

  public Finding withFixes(List<Fix> all) {
    return new Finding(
        code, impact, summary, scenario, cause, location, evidence, List.copyOf(all), caution);
  }

  public Finding withoutCaution() {
    return new Finding(
        code, impact, summary, scenario, cause, location, evidence, fixes, Optional.empty());
  }

  /** A caution that says how to accept the loss, which is of no use once it is accepted. */
  public Finding unlessAccepted(String how) {
    return impact == Impact.GIVES_UP_DATA ? this : beware(how);
  }

  public Finding beware(String cost) {
    return new Finding(
        code, impact, summary, scenario, cause, location, evidence, fixes, Optional.of(cost));
  }
}
