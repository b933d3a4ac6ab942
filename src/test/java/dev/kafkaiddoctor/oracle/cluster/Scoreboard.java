package dev.kafkaiddoctor.oracle.cluster;

import static java.util.stream.Collectors.joining;

import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.oracle.cluster.Recovery.Moment;
import dev.kafkaiddoctor.oracle.cluster.Recovery.Outcome;
import dev.kafkaiddoctor.oracle.cluster.Start.Sources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The results of a run. After each seed they are in table.md and starts.tsv, under its folder. */
final class Scoreboard {
  private record Row(
      int seed,
      Sources sources,
      String answer,
      Verdict verdict,
      Verdict unaided,
      boolean refused,
      boolean harmful,
      boolean harmless) {
    boolean isWrongRefusal() {
      return refused && harmless;
    }
  }

  private final Path folder;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Integer, String> broken = new TreeMap<>();
  private final Map<Integer, List<Recovery.Result>> recoveries = new TreeMap<>();
  private final Map<Integer, List<Verdict>> clusters = new TreeMap<>();
  private int seeds;

  Scoreboard(Path folder) {
    this.folder = folder;
  }

  synchronized void add(
      int seed, List<Start> starts, List<ColdStart> colds, List<Recovery.Result> results) {
    seeds++;
    clusters.put(seed, colds.stream().map(ColdStart::verdict).toList());
    recoveries.put(seed, List.copyOf(results));
    for (Start start : starts) {
      rows.add(
          new Row(
              seed,
              start.sources,
              start.report.safeToStart(),
              start.verdict(),
              Verdict.of(start, start.unaided),
              start.wasRefused(),
              start.harms != null && !start.harms.isEmpty(),
              start.harms != null
                  && start.harms.isEmpty()
                  && start.lostBefore.isEmpty()
                  && !start.runsDamaged));
    }
    Io.write(folder.resolve("table.md"), toString());
    Io.write(
        folder.resolve("starts.tsv"),
        rows.stream()
            .map(
                row ->
                    Stream.of(
                        row.seed,
                        row.sources,
                        row.answer,
                        row.verdict,
                        row.unaided,
                        row.refused,
                        row.harmful,
                        row.harmless))
            .map(cells -> cells.map(String::valueOf).collect(joining("\t", "", "\n")))
            .collect(
                joining(
                    "",
                    "seed\tsources\tsafeToStart\tverdict\tby config alone\trefused\tharmful"
                        + "\tharmless\n",
                    "")));
  }

  /** A sequence that ended in an exception. Its starts until then still count. */
  synchronized void addBroken(int seed, Throwable failure) {
    broken.put(seed, failure.toString().lines().findFirst().orElseThrow());
  }

  synchronized List<Integer> seedsWith(Verdict verdict) {
    return Stream.concat(
            rows.stream()
                .filter(row -> row.verdict == verdict || row.unaided == verdict)
                .map(Row::seed),
            clusters.keySet().stream().filter(seed -> clusters.get(seed).contains(verdict)))
        .distinct()
        .sorted()
        .toList();
  }

  synchronized double percentOfClustersUntold() {
    return 100.0 * count(ofClusters(), Verdict.CANNOT_TELL) / Math.max(1, ofClusters().size());
  }

  private List<Verdict> ofClusters() {
    return clusters.values().stream().flatMap(List::stream).toList();
  }

  /** With every other server up, the share of starts that the guard could not tell about. */
  synchronized double percentCannotTell() {
    return percentOfAllUp(row -> row.unaided == Verdict.CANNOT_TELL);
  }

  /** Likewise, that it refused and that then did no harm. */
  synchronized double percentWronglyRefused() {
    return percentOfAllUp(Row::isWrongRefusal);
  }

  synchronized int starts() {
    return rows.size();
  }

  private double percentOfAllUp(Predicate<Row> which) {
    List<Row> allUp = rows.stream().filter(row -> row.sources == Sources.ALL_UP).toList();
    return 100.0 * allUp.stream().filter(which).count() / Math.max(1, allUp.size());
  }

  private String guardTable() {
    StringBuilder text =
        new StringBuilder(
            "\n"
                + line(
                    "`guard`",
                    "Starts",
                    Stream.of("Harmful, refused", "Harmful, let through", "Harmless, refused")));
    text.append("|---".repeat(5)).append("|\n");
    for (Sources sources : Sources.values()) {
      List<Row> some = rows.stream().filter(row -> row.sources == sources).toList();
      text.append(
          line(
              sources.heading,
              some.size(),
              Stream.<Predicate<Row>>of(
                      row -> row.harmful && row.refused,
                      row -> row.harmful && !row.refused,
                      Row::isWrongRefusal)
                  .map(which -> some.stream().filter(which).count())));
    }
    return text.toString();
  }

  synchronized Map<Integer, String> broken() {
    return new TreeMap<>(broken);
  }

  @Override
  public synchronized String toString() {
    List<Verdict> columns = List.of(Verdict.values());
    StringBuilder text = new StringBuilder(seeds + " seeds\n\n");
    text.append(line("Before the start", "Starts", columns.stream().map(one -> one.heading)));
    text.append("|---".repeat(columns.size() + 2)).append("|\n");
    for (Sources sources : Sources.values()) {
      text.append(counts(sources.heading, verdicts(row -> row.sources == sources)));
    }
    text.append(counts("All", verdicts(row -> true)));
    text.append(counts("All, from the config alone", rows.stream().map(Row::unaided).toList()));
    text.append(counts("The whole cluster, in the order given", ofClusters()));
    List<Verdict> answered = verdicts(row -> row.sources == Sources.ALL_UP);
    return text
        + """

        Cannot tell where every source answered: %s
        Lost before the start, and called safe: %d
        Seeds with a wrong "safe": %s
        Seeds with a wrong "unsafe": %s
        Seeds that broke off: %s
        """
            .formatted(
                share(count(answered, Verdict.CANNOT_TELL), answered.size()),
                count(verdicts(row -> row.answer.equals("true")), Verdict.LOST_BEFORE),
                seedsWith(Verdict.WRONG_SAFE),
                seedsWith(Verdict.WRONG_UNSAFE),
                broken)
        + guardTable()
        + recoveryTable();
  }

  synchronized List<Integer> seedsWithRecovery(Predicate<Recovery.Result> which) {
    return recoveries.keySet().stream()
        .filter(seed -> recoveries.get(seed).stream().anyMatch(which))
        .toList();
  }

  /** Of those on a given disk, with every refusal and accepted loss counted against it. */
  synchronized double percentOfRecordsBack() {
    return 100.0
        * allRecoveries().stream().mapToInt(Recovery.Result::back).sum()
        / Math.max(1, allRecoveries().stream().mapToInt(Recovery.Result::held).sum());
  }

  private List<Recovery.Result> allRecoveries() {
    return recoveries.values().stream().flatMap(List::stream).toList();
  }

  private String recoveryTable() {
    List<Recovery.Result> all = allRecoveries();
    Stream<String> headings =
        Stream.concat(
            Stream.of(Outcome.values()).map(one -> one.heading),
            Stream.of(
                "Records back, of those on a given disk", "The same, where no option was needed"));
    StringBuilder text = new StringBuilder("\n" + line("`recover` was run", "Runs", headings));
    text.append("|---".repeat(Outcome.values().length + 4)).append("|\n");
    for (Moment moment : Moment.values()) {
      List<Recovery.Result> runs = all.stream().filter(one -> one.moment() == moment).toList();
      Stream<Long> outcomes =
          Stream.of(Outcome.values())
              .map(outcome -> runs.stream().filter(one -> one.outcome() == outcome).count());
      List<Recovery.Result> applied =
          runs.stream().filter(one -> one.outcome() == Outcome.APPLIED).toList();
      text.append(
          line(
              moment.heading,
              runs.size(),
              Stream.concat(outcomes, Stream.of(back(runs), back(applied)))));
    }
    return text
        + "\nSeeds with records that did not come back: "
        + seedsWithRecovery(one -> one.back() < one.held())
        + "\nSeeds with another fault of a recovery: "
        + seedsWithRecovery(one -> !one.faults().isEmpty())
        + "\n";
  }

  private static String back(List<Recovery.Result> runs) {
    return share(
        runs.stream().mapToInt(Recovery.Result::back).sum(),
        runs.stream().mapToInt(Recovery.Result::held).sum());
  }

  private List<Verdict> verdicts(Predicate<Row> which) {
    return rows.stream().filter(which).map(Row::verdict).toList();
  }

  private static long count(List<Verdict> verdicts, Verdict wanted) {
    return verdicts.stream().filter(wanted::equals).count();
  }

  private static String share(long part, long whole) {
    return whole == 0
        ? "0 of 0"
        : String.format(Locale.ROOT, "%d of %d (%.1f%%)", part, whole, 100.0 * part / whole);
  }

  private static String counts(String name, List<Verdict> verdicts) {
    return line(
        name, verdicts.size(), Stream.of(Verdict.values()).map(one -> count(verdicts, one)));
  }

  private static String line(String name, Object total, Stream<?> cells) {
    return cells
        .map(String::valueOf)
        .collect(joining(" | ", "| " + name + " | " + total + " | ", " |\n"));
  }
}
