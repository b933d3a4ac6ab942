package dev.kafkaiddoctor.oracle.cluster;

import static java.util.stream.Collectors.joining;

import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.Lab;
import dev.kafkaiddoctor.lab.ZooKeeperNode;
import dev.kafkaiddoctor.oracle.cluster.Recovery.Moment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * The life of one seeded cluster: it takes records, and then in each round some of its nodes are
 * stopped, meet faults, and are started again in any order. The seed fixes the choices; Kafka's own
 * timing, such as who wins an election, still varies.
 */
final class FaultSequence implements AutoCloseable {
  private static final int ROUNDS = 2;
  private static final String UNCLEAN = "unclean.leader.election.enable";
  private static final String MIN_IN_SYNC = "min.insync.replicas";

  final LiveCluster cluster;
  final Workload workload;
  final Referee referee;
  final Story story;

  final List<Recovery.Result> recoveries = new ArrayList<>();

  final List<ColdStart> coldStarts = new ArrayList<>();
  private final Trial trial;
  private final Dice dice;
  private final List<Path> zooKeeperBackups = new ArrayList<>();
  private final int seed;
  private final Path backup;
  private int backUpBefore;
  private int topics;
  private boolean zooKeeperLost;

  FaultSequence(int seed) {
    dice = new Dice(seed);
    trial = new Trial("seed-" + seed, Topology.random(dice));
    cluster = trial.cluster;
    workload = trial.workload;
    story = trial.story;
    referee = trial.referee;
    this.seed = seed;
    backup = cluster.lab.folder().resolve("kafka.backup");
  }

  void run() {
    shortenBootstrapLists(dice.fork());
    cluster.found();
    setDefaults(dice.fork());
    int partitions = 0;
    for (int topic = 0; topic < 2; topic++) {
      List<List<Integer>> replicas = assignment(dice.fork());
      Map<String, String> configs = configs(dice.fork(), replicas);
      workload.createSurely("topic" + ++topics, replicas, configs);
      story.tell("created topic" + topics + " on " + replicas + " with " + configs);
      partitions += replicas.size();
    }
    workload.writeToAll(partitions);
    if (dice.chance(30)) {
      workload.transact();
      story.tell("wrote transactions");
    }
    workload.writeToAll(partitions);
    cluster.hosts.forEach(
        host -> story.tell("backup " + host.backUp().getFileName() + ", running"));
    backUpZooKeeper();
    workload.writeToAll(partitions);
    story.tell("wrote records");
    Set<String> firstMarks = new HashSet<>();
    cluster.voters().forEach(voter -> firstMarks.addAll(Disks.marks(voter.metadataLog())));
    List<Recovery> kept = new ArrayList<>();
    Dice ofBackup = new Dice(seed + 1_000_000L);
    backUpBefore = ofBackup.chance(40) ? ofBackup.below(4) : -1;
    for (int round = 0; round < ROUNDS; round++) {
      Dice own = dice.fork();
      mayBackUp();
      stopSome(own.fork());
      mayBackUp();
      Map<Host, Runnable> undo = injure(own.fork());
      boolean justLost = kept.isEmpty() && isMetadataLost(firstMarks);
      if (justLost) {
        kept.add(new Recovery(Moment.BEFORE_ANY_START, trial));
      }
      if (cluster.stopped().equals(cluster.hosts) && ofBackup.chance(70)) {
        startInTheOrderGiven(own.fork(), undo);
      } else {
        startAll(own.fork(), undo);
      }
      if (justLost) {
        kept.add(new Recovery(Moment.AFTER_BLIND_STARTS, trial));
      }
    }
    if (Files.exists(backup)) {
      cluster.killAll();
      recoveries.add(new Recovery(Moment.FROM_A_BACKUP, trial).runFrom(backup));
    }
    kept.forEach(recovery -> recoveries.add(recovery.run()));
  }

  /** At one of the moments at which this is called, if the seed has a backup. */
  private void mayBackUp() {
    if (backUpBefore-- == 0) {
      story.tell(
          "took a backup: exit "
              + new Rescue(trial, "backup").backUp(cluster.hosts.get(0), backup).exit());
    }
  }

  /** Whether ZooKeeper, or at least half of the voters, know nothing of the cluster's first day. */
  private boolean isMetadataLost(Set<String> firstMarks) {
    long blank =
        cluster.voters().stream()
            .filter(voter -> Collections.disjoint(firstMarks, Disks.marks(voter.metadataLog())))
            .count();
    return cluster.isKraft() ? 2 * blank >= cluster.voters().size() : zooKeeperLost;
  }

  /** A dynamic quorum's nodes need only one of the voters' addresses. */
  private void shortenBootstrapLists(Dice dice) {
    if (cluster.topology.mode() == Topology.Mode.DYNAMIC && dice.chance(40)) {
      for (Host host : cluster.hosts) {
        List<Host> named =
            dice.shuffled(cluster.voters()).subList(0, 1 + dice.below(cluster.voters().size()));
        host.node.set(
            "controller.quorum.bootstrap.servers",
            named.stream().map(one -> one.node.controllerAddress()).collect(joining(",")));
        story.tell(host + " has the addresses of " + named);
      }
    }
  }

  private void setDefaults(Dice dice) {
    if (dice.chance(15)) {
      String level = dice.chance(60) ? "" : Integer.toString(dice.pick(cluster.brokers()).id());
      story.tell(
          "unclean elections on for broker '"
              + level
              + "': "
              + workload.configure(level, UNCLEAN, true));
    }
    if (cluster.brokers().size() == 3 && dice.chance(15)) {
      story.tell("a default minimum of 2: " + workload.configure("", MIN_IN_SYNC, 2));
    }
  }

  private static Map<String, String> configs(Dice dice, List<List<Integer>> replicas) {
    Map<String, String> configs = new TreeMap<>();
    int copies = replicas.get(0).size();
    if (copies == 1 || dice.chance(40)) {
      configs.put(
          MIN_IN_SYNC, Integer.toString(copies == 1 || (copies == 2 && dice.chance(50)) ? 1 : 2));
    }
    if (dice.chance(12)) {
      configs.put(UNCLEAN, Boolean.toString(dice.chance(75)));
    }
    if (dice.chance(50)) {
      configs.put("segment.ms", "300");
      if (dice.chance(35)) {
        configs.putAll(Map.of("cleanup.policy", "compact", "min.cleanable.dirty.ratio", "0.01"));
      }
    }
    if (dice.chance(50)) {
      configs.put("index.interval.bytes", "1");
    }
    return configs;
  }

  private List<List<Integer>> assignment(Dice dice) {
    List<Integer> brokers = cluster.brokers().stream().map(Host::id).toList();
    int copies = Math.min(brokers.size(), dice.pick(List.of(1, 2, 2, 3, 3)));
    List<List<Integer>> replicas = new ArrayList<>();
    for (int left = 1 + dice.below(2); left > 0; left--) {
      replicas.add(dice.shuffled(brokers).subList(0, copies));
    }
    return replicas;
  }

  private void createTopic(Dice dice) {
    List<List<Integer>> replicas = assignment(dice);
    String name = "topic" + ++topics;
    story.tell(
        (workload.create(name, replicas, configs(dice, replicas)) ? "created " : "tried to create ")
            + name
            + " on "
            + replicas);
  }

  private void stopSome(Dice dice) {
    List<Host> order = dice.shuffled(cluster.hosts);
    int count = dice.pick(List.of(1, 1, 1, 2, 2, 3, order.size(), order.size()));
    int zooKeeperAfter = !cluster.isKraft() && dice.chance(35) ? dice.below(count) : -1;
    for (int index = 0; index < Math.min(count, order.size()); index++) {
      Host host = order.get(index);
      boolean orderly = dice.chance(65);
      if (host.isRunning()) {
        story.tell((cluster.stop(host, orderly) ? "stopped " : "killed ") + host);
      }
      if (dice.chance(50)) {
        story.tell("backup " + host.backUp().getFileName() + ", stopped");
      }
      use(dice.fork());
      if (index == zooKeeperAfter) {
        cluster.zooKeeper.stop();
        story.tell("stopped ZooKeeper");
      }
    }
  }

  /** What users do meanwhile, as far as the cluster lets them. */
  private void use(Dice dice) {
    if (!cluster.hasAuthority() || cluster.views().findAny().isEmpty()) {
      return;
    }
    int choice = workload.topics().isEmpty() ? 0 : dice.below(14);
    if (choice == 0) {
      createTopic(dice);
    } else if (choice == 1) {
      String topic = dice.pick(workload.topics());
      workload.delete(topic);
      story.tell("deleted " + topic);
    } else if (choice == 2) {
      TopicPartition partition = new TopicPartition(dice.pick(workload.topics()), 0);
      List<Integer> target =
          dice.shuffled(cluster.brokers()).stream().limit(1 + dice.below(2)).map(Host::id).toList();
      workload.reassign(partition, target);
      story.tell("asked to move " + partition + " to " + target);
    }
    if (choice < 3) {
      LiveCluster.pause();
      LiveCluster.pause();
    }
    if (choice < 11) {
      story.tell("wrote " + workload.write() + " records");
    }
  }

  /** Returns how to put each stopped node back as it was. */
  private Map<Host, Runnable> injure(Dice dice) {
    Map<Host, Runnable> undo = new HashMap<>();
    List<Host> stopped = cluster.stopped();
    stopped.forEach(host -> undo.put(host, host.checkpoint()));
    if (!cluster.isKraft() && !cluster.zooKeeper.isRunning() && dice.chance(75)) {
      injureZooKeeper(dice);
    }
    List<Host> voters = stopped.stream().filter(host -> host.isVoter).toList();
    if (!voters.isEmpty() && dice.chance(25)) {
      // Voters often share their storage, and the script that formats it.
      long same = dice.below(Integer.MAX_VALUE);
      voters.forEach(
          host -> story.tell(host + ": " + new Faults(cluster, host, new Dice(same)).wipe()));
    }
    for (int left = dice.pick(List.of(0, 1, 1, 1, 1, 2, 2)); left > 0; left--) {
      Host host = dice.pick(stopped);
      story.tell(host + ": " + new Faults(cluster, host, dice.fork()).any());
    }
    return undo;
  }

  private void backUpZooKeeper() {
    Path backup = cluster.lab.folder().resolve("backups/zookeeper-" + zooKeeperBackups.size());
    Disks.copy(cluster.zooKeeper.folder(), backup);
    zooKeeperBackups.add(backup);
  }

  private void injureZooKeeper(Dice dice) {
    ZooKeeperNode zooKeeper = cluster.zooKeeper;
    Path older = dice.pick(zooKeeperBackups);
    backUpZooKeeper();
    int kind = dice.below(4);
    zooKeeperLost = kind != 1;
    if (kind == 0) {
      Io.delete(zooKeeper.logDir());
    } else {
      Disks.empty(zooKeeper.folder());
    }
    if (kind == 1) {
      Disks.copy(older, zooKeeper.folder());
    }
    story.tell(
        "ZooKeeper: "
            + List.of(
                    "lost its transaction log",
                    "restored from " + older.getFileName(),
                    "wiped",
                    "wiped")
                .get(kind));
  }

  private void startInTheOrderGiven(Dice dice, Map<Host, Runnable> undo) {
    if (!cluster.isKraft() && !cluster.zooKeeper.isRunning()) {
      story.tell("started ZooKeeper");
      referee.startZooKeeper();
    }
    ColdStart cold = new ColdStart(trial);
    int before = referee.starts().size();
    cold.order(dice).forEach(host -> start(host, dice.fork(), undo.get(host)));
    referee.forgetWaiting();
    cold.conclude(referee.starts().stream().skip(before).toList());
    coldStarts.add(cold);
    story.tell(cold.toString());
    story.keep("whole-" + coldStarts.size() + ".json", cold.report.toString());
    cluster.settle();
  }

  private void startAll(Dice dice, Map<Host, Runnable> undo) {
    List<Host> order = dice.shuffled(cluster.stopped());
    if (dice.chance(70)) {
      order.sort((one, other) -> Boolean.compare(other.isVoter, one.isVoter));
    }
    int zooKeeperBefore = dice.chance(85) ? 0 : 1;
    for (int index = 0; index <= order.size(); index++) {
      if (!cluster.isKraft() && !cluster.zooKeeper.isRunning() && index >= zooKeeperBefore) {
        story.tell("started ZooKeeper");
        referee.startZooKeeper();
      }
      if (index < order.size()) {
        Dice own = dice.fork();
        start(order.get(index), own, undo.getOrDefault(order.get(index), () -> {}));
        if (own.chance(40)) {
          use(own);
        }
      }
    }
    referee.forgetWaiting();
    cluster.settle();
  }

  /** Where a node does not come up, its operator tries one remedy, and not always a wise one. */
  private void start(Host host, Dice dice, Runnable undo) {
    Start start = referee.start(host);
    if (start.harms == null) {
      story.tell("launched " + host + ", which waits");
    } else if (!host.isRunning()) {
      int remedy = dice.below(3);
      String done = "put back as it was before this round's faults";
      if (remedy == 0) {
        undo.run();
      } else {
        if (remedy == 1) {
          host.wipe();
        }
        host.disks().forEach(disk -> Io.delete(disk.resolve("meta.properties")));
        done = remedy == 1 ? "wiped" : "deleted every meta.properties";
        done += new Faults(cluster, host, dice).format(Lab.OUR_ID);
      }
      story.tell(host + ": " + done);
      referee.start(host);
    }
  }

  @Override
  public void close() {
    cluster.close();
  }
}
