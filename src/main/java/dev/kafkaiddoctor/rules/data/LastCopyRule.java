package dev.kafkaiddoctor.rules.data;

import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.rules.LedgerRule;
import dev.kafkaiddoctor.rules.ledger.Prospect;
import dev.kafkaiddoctor.rules.ledger.Prospect.Lack;
import dev.kafkaiddoctor.rules.ledger.Prospect.Outlook;
import dev.kafkaiddoctor.rules.ledger.Turn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Does whoever leads the node's partitions after its start have every record? */
public final class LastCopyRule implements LedgerRule {
  @Override
  public void check(Turn turn, Findings findings) {
    if (!turn.member().node().configured() || PartitionsAtRiskRule.hasOtherCause(turn, findings)) {
      return;
    }
    // One finding for the partitions that fare alike, from the worst.
    Comparator<Prospect> alike =
        Comparator.comparing(Prospect::outlook)
            .reversed()
            .thenComparing(Prospect::lack)
            .thenComparing(each -> each.broker() != turn.holder().id());
    Map<Prospect, List<Prospect>> groups = new TreeMap<>(alike);
    turn.prospects()
        .forEach(each -> groups.computeIfAbsent(each, any -> new ArrayList<>()).add(each));
    groups.forEach(
        (first, some) -> {
          // A blank directory is the cause of what is missing, and has a finding of its own.
          boolean explained =
              first.lack() == Lack.MISSING
                  && (findings.hasError(NodeCode.STORAGE_UNFORMATTED)
                      || (findings.has(NodeCode.STORAGE_UNFORMATTED)
                          && !first.outlook().isWorseThan(Outlook.UNPROVED)));
          boolean consequence =
              first.lack() == Lack.AHEAD_OF_METADATA
                  && findings.hasError(NodeCode.METADATA_AT_RISK);
          Shortfall words = new Shortfall(turn, first, some);
          if (!explained && !consequence) {
            words.finding().ifPresent(findings::add);
          }
          // With no word from the cluster, that is all there is to say of what was not proved.
          if (first.outlook() == Outlook.AT_RISK
              || (!first.outlook().isWorseThan(Outlook.AT_RISK)
                  && first.outlook() != Outlook.REFETCHED
                  && turn.isCurrent())) {
            findings.add(words.doubt());
          }
        });
  }
}
