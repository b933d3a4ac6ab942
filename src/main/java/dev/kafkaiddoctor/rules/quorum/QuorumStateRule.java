package dev.kafkaiddoctor.rules.quorum;

import static java.util.stream.Collectors.toCollection;

import dev.kafkaiddoctor.kafka.Behaviour;
import dev.kafkaiddoctor.kafka.Voter;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.model.QuorumState;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.Rule;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.rules.advice.Cost;
import dev.kafkaiddoctor.rules.facts.Gaps;
import dev.kafkaiddoctor.rules.facts.Quorum;
import dev.kafkaiddoctor.text.Words;
import java.util.Set;
import java.util.TreeSet;

/** Does quorum-state parse, and name the voters that the config names? */
public final class QuorumStateRule implements Rule {
  @Override
  public void check(Member member, Findings findings) {
    Observed<QuorumState> file = member.storage().quorumState();
    Gaps.report(findings, file, "quorum-state", true);
    if (file.ifSeen().isEmpty()) {
      return;
    }
    QuorumState state = file.ifSeen().get();
    Advice advice = new Advice(member);
    Action[] setAside = {
      new Action.Stop(),
      new Action.Move(
          "Set the file aside. Kafka writes a new one.", state.path(), state.path() + ".old"),
      new Action.Start()
    };
    Set<Integer> configured =
        member.config().voters().stream().map(Voter::id).collect(toCollection(TreeSet::new));
    if (state.defect().isPresent()) {
      findings.add(
          Finding.of(
                  NodeCode.QUORUM_STATE_INVALID,
                  Impact.stopsOrWarns(
                      state.fatal()
                          || member.kafka().has(Behaviour.REFUSES_UNREADABLE_QUORUM_STATE)),
                  state.path() + " " + state.defect().get() + ".")
              .fix(
                  advice.reversible(
                      "let Kafka write it anew, while the other voters have a leader.", setAside)));
    } else if (!state.voters().isEmpty()
        && !configured.isEmpty()
        && !state.voters().equals(configured)
        && !findings.hasError(NodeCode.NODE_ID_MISMATCH)) {
      // A majority that is left out may have committed changes that none of the others has.
      long leftOut = state.voters().stream().filter(id -> !configured.contains(id)).count();
      boolean mayLackChanges =
          2 * leftOut > state.voters().size()
              && Quorum.of(member).isVoter()
              && !Quorum.of(member).leadersVoters().equals(configured)
              && !member.kafka().has(Behaviour.CHECKS_VOTERS_AGAINST_QUORUM_STATE);
      Finding finding =
          advice
              .about(
                  Keys.VOTERS,
                  NodeCode.QUORUM_CONFIG_INVALID,
                  mayLackChanges
                      ? Cost.unlessDisposable(member, Impact.MAY_DISCARD_DATA)
                      : Impact.stopsOrWarns(
                          member.kafka().has(Behaviour.CHECKS_VOTERS_AGAINST_QUORUM_STATE)),
                  "The config has the voters "
                      + Words.list(configured)
                      + ", but this node last ran with "
                      + Words.list(state.voters())
                      + ".")
              .causedBy(Cause.VOTERS_CHANGED)
              .because(state.path() + " has " + Words.list(state.voters()) + ".");
      Fix restore =
          advice.byHand(
              "put the former voters back.",
              "Set "
                  + Keys.VOTERS
                  + " to the voters "
                  + Words.list(state.voters())
                  + " on every node.");
      Fix accept =
          advice.reversible(
              "if the quorum really has the new voters, let this node forget the old ones.",
              setAside);

      findings.add(
          Quorum.of(member).leadersVoters().equals(configured)
              ? finding.fix(accept)
              : finding
                  .fix(restore)
                  .fix(accept)
                  .beware(
                      "Changing a static quorum's voters is unsafe: blank ones can outvote those"
                          + " that have the log."));
    }
  }
}
