package dev.kafkaiddoctor.rules.data;

import dev.kafkaiddoctor.kafka.Mode;
import dev.kafkaiddoctor.kafka.Numbers;
import dev.kafkaiddoctor.kafka.SettingTable;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.report.Cause;
import dev.kafkaiddoctor.report.Finding;
import dev.kafkaiddoctor.report.Findings;
import dev.kafkaiddoctor.report.Impact;
import dev.kafkaiddoctor.report.NodeCode;
import dev.kafkaiddoctor.report.Proof.Condition;
import dev.kafkaiddoctor.report.Unchecked;
import dev.kafkaiddoctor.rules.LedgerRule;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.rules.advice.Cost;
import dev.kafkaiddoctor.rules.ledger.Turn;
import dev.kafkaiddoctor.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Will a KRaft broker get its dynamic configs back? It starts from its file, and takes them all or
 * none. Each change of a thread count may only halve or double it, so after two such changes they
 * are all dropped, the retention among them.
 */
public final class DynamicDefaultsRule implements LedgerRule {
  private static final Set<String> KEEP_RECORDS =
      Set.of(
          Keys.DEFAULT_RETENTION_MS,
          Keys.DEFAULT_RETENTION_BYTES,
          Keys.DEFAULT_CLEANUP_POLICY,
          Keys.DEFAULT_COMPACTION_LAG);

  @Override
  public void check(Turn turn, Findings findings) {
    Member member = turn.member();
    Map<String, Map<String, String>> dynamic =
        turn.account().flatMap(cluster -> cluster.brokerConfigs().ifSeen()).orElse(Map.of());
    if (dynamic.isEmpty()
        || !member.node().configured()
        || member.config().mode() != Mode.KRAFT
        || !member.config().isBroker()) {
      return;
    }
    Map<String, String> ofAll = dynamic.getOrDefault("", Map.of());
    Map<String, String> merged = new TreeMap<>(ofAll);
    merged.putAll(dynamic.getOrDefault(Integer.toString(turn.holder().id()), Map.of()));
    List<String> atStake =
        merged.keySet().stream()
            .filter(KEEP_RECORDS::contains)
            .filter(key -> !member.config().text(key).equals(Optional.ofNullable(merged.get(key))))
            .toList();
    if (atStake.isEmpty()) {
      return;
    }
    for (String key : Keys.THREAD_COUNTS) {
      number(merged, key)
          .ifPresent(
              wanted -> {
                int inFile = inFile(member, key);
                // The two levels are applied in either order.
                Stream.concat(
                        Stream.of(inFile),
                        number(ofAll, key).filter(first -> isOneStep(inFile, first)).stream())
                    .filter(before -> !isOneStep(before, wanted))
                    .findFirst()
                    .ifPresent(
                        before -> findings.add(dropped(member, key, wanted, before, atStake)));
              });
    }
    List<String> untried = merged.keySet().stream().filter(Keys::mayBeRejected).toList();
    if (!untried.isEmpty()) {
      findings.add(
          Unchecked.doubt(
              Condition.LAST_COPY,
              "whether the dynamic " + Words.list(atStake) + " outlasts a start",
              "Kafka drops it if it cannot use the dynamic " + Words.list(untried),
              "put " + Words.list(atStake) + " into the config file too"));
    }
  }

  private static boolean isOneStep(int from, int to) {
    return to >= from / 2 && to <= 2 * from;
  }

  private static Optional<Integer> number(Map<String, String> configs, String key) {
    return Optional.ofNullable(configs.get(key)).flatMap(Numbers::parse);
  }

  private static int inFile(Member member, String key) {
    return member
        .config()
        .number(key)
        .or(
            () ->
                new SettingTable(member.kafka(), Mode.KRAFT)
                    .definition(key)
                    .flatMap(definition -> Numbers.parse(definition.byDefault())))
        .orElse(1);
  }

  private static Finding dropped(
      Member member, String key, int wanted, int before, List<String> atStake) {
    Advice advice = new Advice(member);
    return advice
        .about(
            key,
            NodeCode.PARTITIONS_AT_RISK,
            Cost.unlessDisposable(member, Impact.MAY_DISCARD_DATA),
            "The dynamic %s=%d is not within half to double of the %d that a start begins with. Kafka then drops the dynamic %s with it, and runs on the file's limits."
                .formatted(key, wanted, before, Words.list(atStake)))
        .causedBy(Cause.RETENTION_SHORTENED)
        .fix(
            advice.reversible(
                "give the file that count too.", advice.set(key, Integer.toString(wanted))));
  }
}
