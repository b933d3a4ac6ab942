package dev.kafkaiddoctor.rules.deployment;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.kafkaiddoctor.kafka.HostPort;
import dev.kafkaiddoctor.kafka.Listener;
import dev.kafkaiddoctor.kafka.Mode;
import dev.kafkaiddoctor.kafka.Voter;
import dev.kafkaiddoctor.kafka.ZooKeeperConnect;
import dev.kafkaiddoctor.model.Cluster;
import dev.kafkaiddoctor.model.Intent;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeConfig;
import dev.kafkaiddoctor.model.deployment.DeclaredStack;
import dev.kafkaiddoctor.model.deployment.Platform;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** Groups nodes into clusters by the addresses that they point at, across stacks too. */
final class Topology {
  private final List<Server> servers;
  private final Addresses addresses = new Addresses();
  private final Map<Server, Server> leaders = new HashMap<>();
  private final Map<Object, Server> firstWithKey = new HashMap<>();

  private final IdentityHashMap<DeclaredStack, Integer> stackNumbers = new IdentityHashMap<>();

  private Topology(List<DeclaredStack> stacks) {
    this.servers =
        stacks.stream()
            .flatMap(
                stack ->
                    stack.members().stream().map(member -> new Server(stack, member, addresses)))
            .toList();
    servers.forEach(addresses::add);
    stacks.forEach(stack -> stackNumbers.put(stack, stackNumbers.size()));
  }

  static List<Cluster> clusters(List<DeclaredStack> stacks, Intent intent) {
    return new Topology(stacks).group(intent);
  }

  private List<Cluster> group(Intent intent) {
    List<Server> nodes = servers.stream().filter(Server::isKafka).toList();
    for (Server node : nodes) {
      linkByQuorum(node);
      linkByZooKeeper(node);
    }
    List<Cluster> clusters = new ArrayList<>();
    Set<Server> used = new HashSet<>();
    for (List<Server> members :
        nodes.stream().collect(groupingBy(this::leader, LinkedHashMap::new, toList())).values()) {
      List<Server> zooKeepers =
          members.stream().flatMap(node -> zooKeepersOf(node).stream()).distinct().toList();
      used.addAll(zooKeepers);
      if (!members.stream().allMatch(members.get(0)::isAtSiteOf)) {
        members.forEach(Server::nameBySite);
      }
      clusters.add(
          new Cluster(
              members.stream()
                  .map(node -> Member.ofDeclared(node.kafka().node(), intent, node))
                  .toList(),
              List.copyOf(zooKeepers)));
    }
    servers.stream()
        .filter(server -> !server.isKafka() && !used.contains(server))
        .forEach(alone -> clusters.add(new Cluster(List.of(), List.of(alone))));
    return clusters;
  }

  private void linkByQuorum(Server node) {
    if (!node.surely(config -> config.mode() == Mode.KRAFT || config.isMigrating())) {
      return;
    }
    List<HostPort> quorum = quorumOf(node);
    boolean spansHosts = quorum.stream().anyMatch(address -> addresses.isRemote(node, address));
    boolean standsAlone = quorum.size() == 1 && node.surely(NodeConfig::isController);
    for (HostPort address : quorum) {
      if (address.isLoopback()) {
        if (!standsAlone || node.network().isOnHostNetwork()) {
          share(node, List.of(scopeOf(node), address.port()));
        }
        addresses.nearby(node, address).stream()
            .filter(other -> quorumOf(other).contains(address))
            .forEach(other -> link(node, other));
        continue;
      }
      share(
          node,
          List.of(
              spansHosts ? reachOf(node, address) : scopeOf(node),
              Addresses.hostOf(address),
              address.port()));
      addresses.nearby(node, address).stream()
          .filter(Server::isKafka)
          .forEach(other -> link(node, other));
      addresses.elsewhere(node, address).stream()
          .filter(other -> quorumOf(other).equals(quorum))
          .forEach(other -> link(node, other));
    }
    // Replicas of one workload whose quorum is unknown are still meant as one cluster.
    if (quorum.isEmpty()) {
      share(node, List.of(scopeOf(node), node.workload()));
    }
  }

  private void linkByZooKeeper(Server node) {
    connectString(node)
        .ifPresent(
            connect -> {
              zooKeepersOf(node)
                  .forEach(
                      zooKeeper ->
                          share(node, List.of(ensembleOf(zooKeeper, connect), connect.chroot())));
              for (HostPort address : connect.servers()) {
                share(
                    node,
                    List.of(
                        addresses.isRemote(node, address) ? reachOf(node, address) : scopeOf(node),
                        address,
                        connect.chroot()));
              }
            });
  }

  /** Servers on one host's network differ only in their ports. */
  private static Object ensembleOf(Server zooKeeper, ZooKeeperConnect connect) {
    return zooKeeper.network().isOnHostNetwork()
        ? List.of(zooKeeper, connect.servers())
        : zooKeeper;
  }

  private List<Server> zooKeepersOf(Server node) {
    List<Server> found = new ArrayList<>();
    for (HostPort address : connectString(node).map(ZooKeeperConnect::servers).orElse(List.of())) {
      List<Server> answering = addresses.nearby(node, address);
      if (answering.stream().allMatch(Server::isKafka) && !node.network().bridged()) {
        answering = addresses.elsewhere(node, address);
      }
      if (answering.stream().allMatch(Server::isKafka)
          && !node.stack().others().names().contains(Addresses.hostOf(address))) {
        answering = addresses.throughHost(node, address);
      }
      answering.stream().filter(server -> !server.isKafka()).forEach(found::add);
    }
    return found;
  }

  static Optional<ZooKeeperConnect> connectString(Server node) {
    return node.find(
        config ->
            config.mode() == Mode.ZOOKEEPER || config.isMigrating()
                ? config.zooKeeper()
                : Optional.empty());
  }

  static List<HostPort> quorumOf(Server node) {
    List<HostPort> voters = node.all(NodeConfig::voters).stream().map(Voter::address).toList();
    return voters.isEmpty() ? node.all(NodeConfig::quorumBootstrap) : voters;
  }

  /** The stack itself and not its site, so that two variants of a project stay two clusters. */
  private Object scopeOf(Server node) {
    return List.of(stackNumbers.getOrDefault(node.stack(), 0), node.network().namespace());
  }

  private void share(Server node, Object key) {
    Server first = firstWithKey.putIfAbsent(key, node);
    if (first != null
        && node.container().runsWith(first.container())
        && !areVariants(first, node)) {
      link(first, node);
    }
  }

  /**
   * A search meets many examples with a host named zookeeper, so such a name ends at its folder.
   */
  private static String reachOf(Server node, HostPort address) {
    return node.platform() == Platform.PLAIN && !address.host().contains(".")
        ? node.network().namespace()
        : "";
  }

  private static boolean areVariants(Server one, Server other) {
    if (one.platform() == Platform.PLAIN && !one.network().namespace().isEmpty()) {
      // Two configs that a search found for one node at one host are alternatives.
      return one.nodeId().equals(other.nodeId())
          && advertiseAlike(one, other, (own, its) -> own.host().equals(its.host()));
    }
    if (one.stack().invocation().equals(other.stack().invocation())) {
      return false;
    }
    // Two folders' manifests for one address, or for one node, are two ways to run one broker.
    return one.isAtSiteOf(other)
        || (one.platform() == Platform.KUBERNETES
            && (advertiseAlike(one, other, (own, its) -> own.equals(its) && !own.isLoopback())
                || (one.workload().equals(other.workload())
                    && one.nodeId().equals(other.nodeId()))));
  }

  private static boolean advertiseAlike(
      Server one, Server other, BiPredicate<HostPort, HostPort> alike) {
    return one.advertised().stream()
        .map(Listener::address)
        .filter(own -> !own.isWildcard())
        .anyMatch(
            own -> other.advertised().stream().anyMatch(its -> alike.test(own, its.address())));
  }

  private void link(Server one, Server other) {
    Server kept = leader(one);
    Server joined = leader(other);
    if (!kept.equals(joined)) {
      leaders.put(joined, kept);
    }
  }

  private Server leader(Server server) {
    Server leader = server;
    for (Server next = leaders.get(leader); next != null; next = leaders.get(leader)) {
      leader = next;
    }
    return leader;
  }
}
