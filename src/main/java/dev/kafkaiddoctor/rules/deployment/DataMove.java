package dev.kafkaiddoctor.rules.deployment;

import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.model.Origin;
import dev.kafkaiddoctor.model.Setting;
import dev.kafkaiddoctor.model.container.Mount;
import dev.kafkaiddoctor.model.deployment.ContainerUser;
import dev.kafkaiddoctor.model.deployment.DeclaredKafka;
import dev.kafkaiddoctor.model.deployment.DeclaredPod;
import dev.kafkaiddoctor.model.deployment.Platform;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How one server's directories get onto storage that lasts. New storage is empty, so without the
 * copy the fix would cause the very loss that it is to prevent.
 *
 * @param newPaths where each directory that is lost today will be
 */
record DataMove(
    Server server, List<Action.Mount> mounts, List<Action> settings, Map<String, String> newPaths) {
  private static final String ONE_LEVEL_DOWN = "/kafka-logs";

  static DataMove of(Persistence persistence) {
    Server server = persistence.server();
    DataMove move =
        new DataMove(server, new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>());
    ContainerUser user = server.member().user();
    // A claim that is mounted in vain is moved. A volume is not: Kafka would meet its old files.
    Iterator<Mount> idle =
        persistence.idleMounts().stream()
            .filter(mount -> mount.kind() == Mount.Kind.CLAIM && !server.isLive())
            .filter(mount -> !server.stack().toolMounts().contains(mount))
            .iterator();
    Set<String> targets = new HashSet<>();
    for (Persistence.Dir dir : persistence.lost()) {
      boolean mayMove = mayMove(persistence);
      boolean inPod = server.platform() == Platform.KUBERNETES;
      String path = Mount.normalised(dir.path());
      String home = server.isKafka() ? homeFor(server, path) : path;
      Optional<String> emptyDir =
          dir.mount().filter(mount -> mount.kind() == Mount.Kind.EMPTY_DIR).map(Mount::target);

      boolean leaves =
          mayMove && emptyDir.isEmpty() && (dir.followsHostName() || !Mount.contains(home, path));
      String target = emptyDir.orElse(leaves || Mount.contains(home, path) ? home : path);
      // The root of a claim may hold lost+found, which Kafka refuses in a log dir.
      boolean goesDown =
          mayMove && (dir.followsHostName() || (inPod && (leaves || target.equals(path))));
      String newPath = goesDown ? target + ONE_LEVEL_DOWN : leaves ? target : path;
      if (!server.container().keeps(target) && targets.add(target)) {
        if (idle.hasNext() && emptyDir.isEmpty()) {
          Mount claim = idle.next();
          move.settings.add(
              new Action.ChangeValue(new Setting(claim.target(), claim.origin()), target));
        } else {
          move.mount(persistence, target);
        }
      }
      // No file says who owns a host's folder. Where the user may not write, a person goes first.
      boolean isClosed =
          !user.isRoot()
              && (server
                      .container()
                      .mountOf(target)
                      .filter(mount -> mount.kind() == Mount.Kind.HOST_PATH)
                      .isPresent()
                  || (!inPod && !user.mayWriteInNewVolume(target, newPath)));
      if (isClosed) {
        move.settings.add(handOver(server, target));
      }
      if (!newPath.equals(path)) {
        move.settings.addAll(logDirs(server, newPath));
      }
      move.newPaths.put(dir.path(), newPath);
    }
    server
        .network()
        .pod()
        .filter(pod -> !server.isLive() && !move.newPaths.isEmpty())
        .ifPresent(
            pod -> {
              // fsGroup would change the group of the other program's files too.
              server.container().mounts().stream()
                  .filter(
                      mount ->
                          mount.kind() == Mount.Kind.CLAIM
                              && server.stack().toolMounts().contains(mount))
                  .forEach(
                      mount ->
                          move.settings.add(
                              Step.manual(
                                  Words.capitalised(mount.toString())
                                      + " has another use too: unmount it from "
                                      + server.workload()
                                      + " unless that needs it.")));
              if (!user.isRoot() && pod.fsGroup().present().isEmpty()) {
                move.settings.add(fsGroup(server));
              }
              pod.strategy()
                  .ifPresent(
                      strategy -> move.settings.add(new Action.SetField(strategy, "Recreate")));
            });
    return move;
  }

  static boolean mayMove(Persistence persistence) {
    Server server = persistence.server();
    return server.isKafka()
        && persistence.dirs().size() == 1
        && !server.kafka().node().config().home().name().isEmpty();
  }

  /** An image that lacks its data folder can have a volume only on one that it has. */
  private static String homeFor(Server server, String path) {
    String home = server.kafka().imageDataDir();
    ContainerUser user = server.member().user();
    return server.platform() == Platform.KUBERNETES
            || server.container().keeps(home)
            || user.mayWriteInNewVolume(home, home)
        ? home
        : user.folderOf(path).orElse(home);
  }

  /** Kubernetes adds the group to the container's user, so any number will do. */
  static Action fsGroup(Server server) {
    return new Action.SetField(
        server.network().pod().orElseThrow().fsGroup(),
        Integer.toString(server.member().user().uid()));
  }

  static Step handOver(Server server, String target) {
    String uid = Integer.toString(server.member().user().uid());
    String text = "Give what is mounted at " + target + " to user " + uid + ".";
    return server.platform() == Platform.COMPOSE && !server.stack().invocation().contains("-")
        ? Step.run(
            text,
            server.compose(
                "run",
                "--rm",
                "--no-deps",
                "-T",
                "--user=0",
                "--entrypoint=chown",
                server.workload(),
                uid,
                target))
        : Step.manual(text);
  }

  private void mount(Persistence persistence, String target) {

    String free =
        server
            .container()
            .freeVolumeName(
                target.substring(target.lastIndexOf('/') + 1), server.stack().volumeNames());
    String name =
        persistence.idleClaims().stream()
            .filter(DeclaredPod::isVolume)
            .skip(mounts.size())
            .map(Setting::value)
            .findFirst()
            .orElse(free);
    mounts.add(
        new Action.Mount(
            mounts.stream().anyMatch(mount -> mount.volume().equals(name))
                ? name + "-" + mounts.size()
                : name,
            target));
  }

  /** For a node with one directory, which metadata.log.dir may name too. */
  static List<Action> logDirs(Server server, String dir) {
    NodeConfig config = server.kafka().node().config();
    boolean written =
        config
            .setting(config.logDirsKey())
            .filter(setting -> setting.origin().kind() != Origin.Kind.DEFAULT)
            .isPresent();
    Action logs =
        written
            ? server.set(config.logDirsKey(), dir)
            : new Action.SetSetting(
                config.with(Keys.LOG_DIRS, Optional.empty()), Keys.LOG_DIRS, dir);
    return server.surely(known -> known.has(Keys.METADATA_LOG_DIR))
        ? List.of(logs, server.set(Keys.METADATA_LOG_DIR, dir))
        : List.of(logs);
  }

  /** What comes before the edits. */
  List<Step> copyOut() {
    String name = server.workload();
    List<Step> steps = new ArrayList<>();
    if (hasCommands()) {
      steps.add(
          Step.run(
              "If "
                  + name
                  + " has run, stop it without removing it."
                  + (server.isKafka()
                      ? ""
                      : " After a down, diagnose --compose looks for the anonymous volumes that"
                          + " were left behind."),
              server.compose("stop", name)));
      newPaths
          .keySet()
          .forEach(
              dir ->
                  steps.add(
                      Step.run(
                          "Copy out " + dir + ".",
                          server.compose("cp", name + ":" + dir + "/.", copyOf(dir)))));
    } else if (server.network().pod().isPresent()
        && newPaths.keySet().stream()
            .noneMatch(dir -> dir.contains(DeclaredKafka.GENERATED_HOST_NAME))) {
      DeclaredPod pod = server.network().pod().get();
      newPaths
          .keySet()
          .forEach(
              dir ->
                  steps.add(
                      pod.isStateful()
                          ? Step.run(
                              "If "
                                  + name
                                  + " has run, stop its clients and copy "
                                  + dir
                                  + " out of each of its pods.",
                              server.kubectl("cp", pod.name() + ":" + dir, copyOf(dir)))
                          : Step.manual(
                              "If "
                                  + name
                                  + " has run, stop its clients and copy "
                                  + dir
                                  + " out of its pod with kubectl cp.")));
      if (pod.isStateful() && mounts.size() > pod.idleClaims().size()) {
        steps.add(server.orphan());
      }
    } else {
      steps.add(
          Step.manual(
              "If "
                  + name
                  + " has run, first stop it without removing it and copy out "
                  + Words.list(newPaths.keySet())
                  + "."));
    }
    return steps;
  }

  /** What comes after them. */
  List<Step> copyIn() {
    String name = server.workload();
    if (!hasCommands()) {
      return List.of(
          Step.manual(
              "Put what was copied out of "
                  + name
                  + " into "
                  + Words.list(newPaths.values())
                  + " before its next start."));
    }
    // The container's own user copies, and so owns the files. "cp --archive" fails on a named user.
    return newPaths.entrySet().stream()
        .map(
            dir ->
                Step.run(
                    "If you made a copy, put it into "
                        + dir.getValue()
                        + " before "
                        + name
                        + " starts.",
                    server.compose(
                        "run",
                        "--rm",
                        "--no-deps",
                        "-T",
                        "--entrypoint=cp",
                        "--volume=" + copyOf(dir.getKey()) + ":/old:ro",
                        name,
                        "-R",
                        "/old/.",
                        dir.getValue())))
        .toList();
  }

  /** Docker copies nothing out of a tmpfs, and a generated host name is not known here. */
  private boolean hasCommands() {
    return server.platform() == Platform.COMPOSE
        && server.container().name().equals(server.workload())
        && !server.stack().invocation().contains("-")
        && newPaths.keySet().stream()
            .allMatch(
                dir ->
                    !dir.contains(DeclaredKafka.GENERATED_HOST_NAME)
                        && server
                            .container()
                            .mountOf(dir)
                            .filter(mount -> !mount.canBeShared())
                            .isEmpty());
  }

  private String copyOf(String dir) {
    return "./" + (server.container().name() + Mount.normalised(dir)).replace('/', '-');
  }
}
