package dev.kafkaiddoctor.oracle.cluster;

import dev.kafkaiddoctor.lab.JsonReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The doctor's answer for a whole cluster that is down, and the starts that then follow it. */
final class ColdStart {
  final JsonReport report;
  private final List<Start> starts = new ArrayList<>();
  private final LiveCluster cluster;

  ColdStart(Trial trial) {
    cluster = trial.cluster;
    report = trial.diagnoseAll();
  }

  /** The nodes of a group start in any order, and so do all where the doctor gives none. */
  List<Host> order(Dice dice) {
    List<Host> order = new ArrayList<>();
    report
        .json()
        .path("startOrder")
        .forEach(
            group ->
                order.addAll(
                    dice.shuffled(
                        group.valueStream().map(id -> cluster.host(id.asInt())).toList())));
    dice.shuffled(cluster.hosts).stream().filter(host -> !order.contains(host)).forEach(order::add);
    return order;
  }

  /**
   * A leader that is alone below the minimum holds back its high watermark, so records may be
   * served only once the others of the order are up.
   */
  void conclude(List<Start> followed) {
    starts.addAll(followed);
    Set<String> served = cluster.served();
    starts.removeIf(start -> start.onlyDelayed(served));
  }

  Verdict verdict() {
    return Verdict.of(report.safeToStart(), starts);
  }

  @Override
  public String toString() {
    return "the whole cluster: the doctor said safeToStart=%s %s in the order %s -> %s"
        .formatted(
            report.safeToStart(), report.codes(), report.json().path("startOrder"), verdict());
  }
}
