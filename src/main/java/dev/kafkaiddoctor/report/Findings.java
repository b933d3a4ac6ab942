package dev.kafkaiddoctor.report;

import dev.kafkaiddoctor.report.Proof.Condition;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Collects what rules report. Saying the same thing twice counts once. */
public final class Findings {
  private final Set<String> said = new HashSet<>();
  private final List<Finding> found = new ArrayList<>();
  private final Map<Finding, Predicate<Finding>> causes = new LinkedHashMap<>();
  private final List<Unchecked> unchecked = new ArrayList<>();
  private final List<Claim> claims = new ArrayList<>();
  private final Map<Condition, String> proved = new EnumMap<>(Condition.class);

  public void add(Finding finding) {
    if (said.add(finding.code().id() + " " + finding.summary())) {
      found.add(finding.severity() == Severity.ERROR ? explained(finding) : finding);
    }
  }

  /** A warning that explains any later error in the same setting, which then gets its fix first. */
  public void addCause(Finding warning) {
    addCause(
        warning,
        error -> error.location().isPresent() && error.location().equals(warning.location()));
  }

  public void addCause(Finding warning, Predicate<Finding> explains) {
    causes.put(warning, explains);
    add(warning);
  }

  private Finding explained(Finding error) {
    return causes.entrySet().stream()
        .filter(cause -> cause.getValue().test(error))
        .map(Map.Entry::getKey)
        .findFirst()
        .map(
            cause ->
                error
                    .because(cause.summary())
                    .withFixes(
                        Stream.concat(cause.fixes().stream(), error.fixes().stream()).toList()))
        .orElse(error);
  }

  public void add(Unchecked gap) {
    if (said.add(gap.what())) {
      unchecked.add(gap);
    }
  }

  public void add(Claim claim) {
    claims.add(claim);
  }

  /** Lets a rule stay quiet about the consequence of a cause that is already reported. */
  public boolean hasError(Code code) {
    return has(finding -> finding.severity() == Severity.ERROR && finding.code().equals(code));
  }

  public boolean has(Code code) {
    return has(finding -> finding.code().equals(code));
  }

  public boolean has(Cause cause) {
    return has(finding -> finding.cause().equals(Optional.of(cause)));
  }

  /** Most rules ask, and of most nodes nothing is found. */
  private boolean has(Predicate<Finding> which) {
    return !found.isEmpty() && found.stream().anyMatch(which);
  }

  public List<Finding> found() {
    return List.copyOf(found);
  }

  public List<Finding> errors() {
    return found.stream().filter(finding -> finding.severity() == Severity.ERROR).toList();
  }

  public List<Unchecked> unchecked() {
    return List.copyOf(unchecked);
  }

  public List<Claim> claims() {
    return List.copyOf(claims);
  }

  /** Says that a condition of a safe start holds, unless a finding or a doubt says otherwise. */
  public void prove(Condition condition, String why) {
    proved.put(condition, why);
  }

  public Optional<String> provedBy(Condition condition) {
    return Optional.ofNullable(proved.get(condition));
  }

  public void amendAll(UnaryOperator<Finding> change) {
    found.replaceAll(change);
  }

  /** Lets a rule that knows more put that into what an earlier one has found. */
  public void amend(Cause cause, UnaryOperator<Finding> change) {
    amend(finding -> finding.cause().equals(Optional.of(cause)), change);
  }

  public void amend(Predicate<Finding> which, UnaryOperator<Finding> change) {
    found.replaceAll(finding -> which.test(finding) ? change.apply(finding) : finding);
  }
}
