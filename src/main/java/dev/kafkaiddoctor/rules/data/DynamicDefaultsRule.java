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
import dev.kafkaiddoctor.rules.LedgerRule;
import dev.kafkaiddoctor.rules.advice.Advice;
import dev.kafkaiddoctor.rules.advice.Cost;
import dev.kafkaiddoctor.rules.ledger.Turn;
import dev.kafkaiddoctor.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Will a KRaft broker get its dynamic configs back? It starts from its file, and takes those of one
 * level all or none. Each change of a thread count may only halve or double it, so after two such
 * changes they are all dropped, the retention among them.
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
    for (String level : List.of("", Integer.toString(turn.holder().id()))) {
      Map<String, String> configs = dynamic.getOrDefault(level, Map.of());
      List<String> atStake =
          configs.keySet().stream().filter(KEEP_RECORDS::contains).sorted().toList();
      for (String key : atStake.isEmpty() ? List.<String>of() : Keys.THREAD_COUNTS) {
        Optional<Integer> wanted = number(configs, key);
        int before =
            number(level.isEmpty() ? Map.of() : dynamic.getOrDefault("", Map.of()), key)
                .orElseGet(() -> inFile(member, key));
        if (wanted.filter(count -> count < before / 2 || count > 2 * before).isPresent()) {
          findings.add(dropped(member, key, wanted.get(), before, atStake));
        }
      }
    }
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
