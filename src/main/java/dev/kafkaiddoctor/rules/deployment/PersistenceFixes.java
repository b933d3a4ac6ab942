package dev.kafkaiddoctor.rules.deployment;

import dev.kafkaiddoctor.model.Cluster;
import dev.kafkaiddoctor.model.container.KafkaHome;
import dev.kafkaiddoctor.model.deployment.DeclaredContainer;
import dev.kafkaiddoctor.model.deployment.DeclaredZooKeeper;
import dev.kafkaiddoctor.plan.Action;
import dev.kafkaiddoctor.plan.DeploymentSite;
import dev.kafkaiddoctor.plan.DockerSite;
import dev.kafkaiddoctor.plan.Fix;
import dev.kafkaiddoctor.plan.PodSite;
import dev.kafkaiddoctor.plan.Risk;
import dev.kafkaiddoctor.plan.Step;
import dev.kafkaiddoctor.rules.container.ZooKeeperMove;
import dev.kafkaiddoctor.text.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The ways out of storage that is not kept. */
final class PersistenceFixes {
  private static final int MOST_LISTED = 8;

  private PersistenceFixes() {}

  private static Fix persist(Cluster cluster, Persistence persistence) {
    return cluster.members().stream()
        .filter(any -> !persistence.server().isKafka())
        .flatMap(
            member ->
                member.place() instanceof KafkaHome home
                    ? new ZooKeeperMove(member, home).persist().stream()
                    : Stream.empty())
        .findFirst()
        .orElseGet(() -> persist(List.of(persistence)));
  }

  /**
   * For files, one fix keeps all that the cluster loses, since one side alone would lose its
   * identity. The first finding that it covers gives it, and the others refer to that.
   */
  static Function<Persistence, Fix> forCluster(Cluster cluster, List<Persistence> all) {
    Set<Server> covered = new HashSet<>();
    return persistence -> {
      Server server = persistence.server();
      if (server.isLive()) {
        return persist(cluster, persistence);
      }
      if (covered.contains(server)) {
        return server.fix(
            "keep it on a volume.",
            Step.manual("The first fix for this cluster covers " + server.workload() + " too."));
      }
      Map<List<String>, Persistence> together = new LinkedHashMap<>();
      all.stream()
          .filter(
              other ->
                  !other.lost().isEmpty()
                      && other.server().runsWith(server)
                      && other.server().platform() == server.platform()
                      && covered.add(other.server()))
          .forEach(
              other ->
                  together.putIfAbsent(
                      List.of(other.server().stack().site(), other.server().workload()), other));
      return persist(List.copyOf(together.values()));
    };
  }

  private static Fix persist(List<Persistence> all) {
    Server server = all.get(0).server();
    List<DataMove> moves = all.stream().map(DataMove::of).toList();
    Map<DeclaredContainer, List<Action.Mount>> mounts = new LinkedHashMap<>();
    moves.forEach(move -> mounts.put(move.server().container(), move.mounts()));
    List<Action> steps = new ArrayList<>();
    if (server.site() instanceof DockerSite docker) {
      steps.add(new Action.Stop());
      all.get(0).lost().forEach(dir -> steps.add(docker.save(dir.path())));
      steps.addAll(moves.get(0).mounts());
      steps.addAll(moves.get(0).settings());
      steps.add(
          Step.manual(
              "Before the next start, copy what was saved into the new place, and give it to the"
                  + " container's user."));
    } else if (server.site() instanceof PodSite) {
      for (DataMove move : moves) {
        steps.addAll(move.copyOut());
        steps.addAll(move.server().site().print(move.mounts()));
        steps.addAll(move.server().site().print(move.settings()));
        steps.addAll(move.copyIn());
      }
    } else {
      moves.forEach(move -> steps.addAll(move.copyOut()));
      List<Step> edits =
          DeploymentSite.mountAll(
              mounts,
              moves.stream()
                  .flatMap(
                      move ->
                          move.settings().stream()
                              .flatMap(action -> action.steps(move.server().site()).stream()))
                  .toList());
      // Where a person must make a part of the move, the rest alone would do harm.
      boolean isSplit =
          all.stream()
                  .filter(
                      each ->
                          each.server().member() instanceof DeclaredZooKeeper zooKeeper
                              && zooKeeper.standalone())
                  .count()
              > 1;
      if (isSplit) {
        steps.add(
            Step.manual(
                "First leave one ZooKeeper, or make them one ensemble: on volumes, each would keep"
                    + " a cluster of its own for good."));
      }
      boolean isWhole = !isSplit && edits.stream().allMatch(step -> step.edit().isPresent());
      edits.forEach(step -> steps.add(isWhole ? step : step.inWords()));
      moves.forEach(move -> steps.addAll(move.copyIn()));
    }
    List<String> kept =
        all.stream()
            .map(
                each ->
                    "the "
                        + Words.list(
                            each.lost().stream().map(Persistence.Dir::holds).distinct().toList())
                        + " of "
                        + each.server().workload())
            .toList();
    return server.fix(
        "keep "
            + (kept.size() > MOST_LISTED
                ? "what " + kept.size() + " servers store"
                : String.join(", and ", kept))
            + (all.size() == 1
                ? " on a volume."
                : " on volumes: one side alone would lose the cluster's identity."),
        Risk.REVERSIBLE,
        steps);
  }

  static Fix keepNothing(Server anchor, List<Persistence> kept) {
    List<String> mounts =
        kept.stream()
            .flatMap(persistence -> persistence.kept().stream())
            .flatMap(dir -> dir.mount().stream())
            .map(mount -> mount.origin().toString())
            .distinct()
            .limit(MOST_LISTED + 1)
            .toList();
    String where =
        mounts.size() > MOST_LISTED
            ? String.join(", ", mounts) + " and the like"
            : Words.list(mounts);
    return anchor.fix(
        "if the data is disposable, keep neither side (scenario A). Every topic is then lost with "
            + anchor.platform().recreation()
            + ".",
        Risk.DESTROYS_DATA,
        List.of(Step.manual("Remove what is mounted at " + where + ".")));
  }
}
