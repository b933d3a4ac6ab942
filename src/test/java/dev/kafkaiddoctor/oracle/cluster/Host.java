package dev.kafkaiddoctor.oracle.cluster;

import static java.util.stream.Collectors.joining;

import dev.kafkaiddoctor.lab.Doctor;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.JsonReport;
import dev.kafkaiddoctor.lab.KafkaNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A node and its disks. */
final class Host {
  final KafkaNode node;
  boolean isBroker;
  final boolean isVoter;

  private final boolean hasMetadataDir;
  private final List<Path> disks = new ArrayList<>();
  private final List<Path> backups = new ArrayList<>();
  private List<Path> logDirs;
  private int copies;

  Host(KafkaNode node, boolean isBroker, boolean isVoter, Topology topology) {
    this.node = node;
    this.isBroker = isBroker;
    this.isVoter = isVoter;
    hasMetadataDir = topology.metadataDir() && isBroker;
    if (hasMetadataDir) {
      disks.add(Io.mkdirs(node.folder().resolve("metadata")));
      node.set("metadata.log.dir", disks.get(0));
    }
    useLogDirs(
        IntStream.range(0, isBroker ? topology.disks() : 1).mapToObj(i -> newDisk()).toList());
  }

  int id() {
    return node.id();
  }

  boolean isRunning() {
    return node.isRunning();
  }

  /** An empty disk that is not in log.dirs yet. */
  Path newDisk() {
    disks.add(Io.mkdirs(node.folder().resolve("disk" + (disks.size() + 1))));
    return disks.get(disks.size() - 1);
  }

  /** Every disk of the host, whether the config names it or not. */
  List<Path> disks() {
    return List.copyOf(disks);
  }

  List<Path> logDirs() {
    return logDirs;
  }

  /** Those that its config names. */
  List<Path> configuredDisks() {
    return Stream.concat(logDirs.stream(), Stream.of(metadataLog().getParent()))
        .distinct()
        .toList();
  }

  void useLogDirs(List<Path> dirs) {
    logDirs = List.copyOf(dirs);
    node.set("log.dirs", dirs.stream().map(Path::toString).collect(joining(",")));
  }

  Path metadataLog() {
    return (hasMetadataDir ? disks.get(0) : logDirs.get(0)).resolve("__cluster_metadata-0");
  }

  /** The directory of a partition, which must exist. */
  Path directoryOf(String partition) {
    return disks.stream()
        .map(disk -> disk.resolve(partition))
        .filter(Files::isDirectory)
        .findFirst()
        .orElseThrow();
  }

  void dropBrokerRole() {
    isBroker = false;
    node.withRoles("controller");
  }

  void wipe() {
    disks.forEach(Disks::empty);
  }

  /** Copies the disks to a place that is no part of the cluster. */
  private Path copyDisks() {
    Path copy = node.folder().resolveSibling("backups").resolve(id() + "-" + copies++);
    disks.forEach(disk -> Disks.copy(disk, copy.resolve(disk.getFileName())));
    return copy;
  }

  /** Returns how to put the disks and log.dirs back as they are now. */
  Runnable checkpoint() {
    Path copy = copyDisks();
    List<Path> dirs = logDirs;
    boolean wasBroker = isBroker;
    return () -> {
      if (wasBroker && !isBroker) {
        isBroker = true;
        node.withRoles("broker,controller");
      }
      restore(copy, disks);
      useLogDirs(dirs);
    };
  }

  /** Makes a copy that a later fault may restore. */
  Path backUp() {
    backups.add(copyDisks());
    return backups.get(backups.size() - 1);
  }

  List<Path> backups() {
    return List.copyOf(backups);
  }

  void restore(Path backup, List<Path> which) {
    for (Path disk : which) {
      Disks.empty(disk);
      Disks.copy(backup.resolve(disk.getFileName()), disk);
    }
  }

  JsonReport diagnose(String... options) {
    return diagnose(node, options);
  }

  /** The guard's report on the config alone. It exits with 78 where it refuses. */
  JsonReport guard(String... options) {
    Stream<String> always =
        Stream.of(
            "guard",
            "server.properties",
            "--timeout=30s",
            "--kafka-version=" + node.release().version());
    return Doctor.json(
        node.folder(), Stream.concat(always, Stream.of(options)).toArray(String[]::new));
  }

  /** Runs the doctor inside this JVM. */
  static JsonReport diagnose(KafkaNode node, String... options) {
    Stream<String> always =
        Stream.of(
            "server.properties", "--timeout=30s", "--kafka-version=" + node.release().version());
    return Doctor.json(
        node.folder(), Stream.concat(always, Stream.of(options)).toArray(String[]::new));
  }

  @Override
  public String toString() {
    return (isBroker ? (isVoter ? "combined " : "broker ") : "controller ") + id();
  }
}
