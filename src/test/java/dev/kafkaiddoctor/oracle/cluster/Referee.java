package dev.kafkaiddoctor.oracle.cluster;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Asks the doctor, starts the node, and watches the cluster until it has come to rest. */
final class Referee {
  /** Waits are counted in polls, each of which asks the servers, so they stretch under load. */
  private static final int POLLS_FOR_HEALTH = 4;

  private static final int POLLS_FOR_HARM = 22;
  private static final int POLLS_FOR_JOINING = 45;

  private final LiveCluster cluster;
  private final Workload workload;
  private final Consumer<Start> onJudged;
  private final List<Start> starts = new ArrayList<>();
  private final List<Start> waiting = new ArrayList<>();
  private final Set<String> writtenOff = new HashSet<>();

  Referee(LiveCluster cluster, Workload workload, Consumer<Start> onJudged) {
    this.cluster = cluster;
    this.workload = workload;
    this.onJudged = onJudged;
  }

  List<Start> starts() {
    return List.copyOf(starts);
  }

  /** A node that waits for others is judged once they are there. One that never joins is killed. */
  Start start(Host host) {
    Start start = new Start(cluster, workload, host);
    starts.add(start);
    waiting.add(start);
    host.node.launch();
    watch(start);
    return start;
  }

  void startZooKeeper() {
    cluster.startZooKeeper();
    watch(null);
  }

  /** Gives up on the starts that still wait, before the cluster is changed again. */
  void forgetWaiting() {
    waiting.forEach(start -> start.host.node.kill());
    waiting.forEach(onJudged);
    waiting.clear();
  }

  private void watch(Start latest) {
    Map<Start, Map<Harm, String>> seen = Map.of();
    boolean authority = false;
    for (int unchanged = 0, polls = 0; !waiting.isEmpty() && polls < 300; polls++) {
      LiveCluster.pause();
      List<Host> leaders = cluster.leaders();
      authority = cluster.isKraft() ? !leaders.isEmpty() : cluster.zooKeeper.isRunning();
      Map<Start, Map<Harm, String>> now = new LinkedHashMap<>();
      for (Start start : waiting) {
        now.put(start, start.observe(writtenOff, leaders, start == latest));
      }
      unchanged = now.equals(seen) ? unchanged + 1 : 1;
      seen = now;
      if (unchanged >= patience(now, leaders, authority)) {
        break;
      }
    }
    boolean nobodyToWaitFor =
        cluster.isKraft() && cluster.voters().stream().allMatch(Host::isRunning);
    for (Start start : seen.keySet()) {
      if (authority || !start.host.isRunning() || (nobodyToWaitFor && start == latest)) {
        start.harms = seen.get(start);
        start.runsDamaged =
            start.host.node.log().contains("Stopping serving logs in dir")
                || Disks.partitions(start.host.logDirs()).stream()
                    .flatMap(partition -> Disks.segments(partition).stream())
                    .anyMatch(Disks::hasBadBytes);
        waiting.remove(start);
        onJudged.accept(start);
      }
    }
    for (Start start : seen.keySet()) {
      if (start.harms != null && start.harms.containsKey(Harm.NEVER_JOINS)) {
        cluster.stop(start.host, false);
      }
    }
    writeOff();
  }

  private int patience(Map<Start, Map<Harm, String>> seen, List<Host> leaders, boolean authority) {
    if (!authority && !(cluster.isKraft() && cluster.mostVotersRun())) {
      return 2 * POLLS_FOR_HEALTH;
    }
    boolean allFollow =
        cluster.hosts.stream()
            .filter(Host::isRunning)
            .allMatch(one -> cluster.follows(one, leaders));
    int polls = allFollow ? POLLS_FOR_HEALTH : POLLS_FOR_HARM;
    for (Start start : seen.keySet()) {
      Set<Harm> harms = seen.get(start).keySet();
      if (!harms.isEmpty() && !harms.contains(Harm.EXITS)) {
        int limit = harms.contains(Harm.NEVER_JOINS) ? POLLS_FOR_JOINING : POLLS_FOR_HARM;
        // A slow machine must not turn a right "safe" into a wrong one.
        polls = Math.max(polls, start.report.safeToStart().equals("true") ? 2 * limit : limit);
      } else if (!start.lostBefore.isEmpty()) {
        polls = Math.max(polls, POLLS_FOR_HARM);
      }
    }
    return polls;
  }

  private void writeOff() {
    List<View> views = cluster.views().distinct().toList();
    Set<String> served = cluster.served();
    workload
        .acknowledged()
        .forEach(
            (value, partition) -> {
              if (served.contains(value)) {
                writtenOff.remove(value);
              } else if (!views.isEmpty()
                  && views.stream()
                      .allMatch(view -> view.leaderOf(partition).filter(this::runs).isPresent())) {
                writtenOff.add(value);
              }
            });
  }

  private boolean runs(String address) {
    return cluster.hosts.stream()
        .anyMatch(one -> one.isRunning() && one.node.address().equals(address));
  }
}
