package dev.kafkaiddoctor.rules.deployment;

import dev.kafkaiddoctor.kafka.HostPort;
import dev.kafkaiddoctor.model.deployment.DeclaredContainer;
import dev.kafkaiddoctor.model.deployment.DeclaredStack;
import dev.kafkaiddoctor.model.deployment.NameIndex;
import dev.kafkaiddoctor.model.deployment.Platform;
import dev.kafkaiddoctor.model.deployment.PortMapping;
import dev.kafkaiddoctor.model.deployment.Reachability;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the servers that an address in some container's config leads to, without any look-up. */
final class Addresses {
  private static final Pattern SERVICE_DOMAIN = Pattern.compile("\\.svc(\\..*)?$");
  private static final Pattern GENERATED_NAME = Pattern.compile(".+[-_]\\d+");
  private static final Set<String> DOCKER_HOST =
      Set.of("host.docker.internal", "host.containers.internal", "172.17.0.1");

  /** One stack's servers, by each thing that leads to them. */
  private static final class Index {
    final NameIndex<Server> byName = new NameIndex<>();
    final Map<String, List<Server>> byLoopback = new HashMap<>();
    final Map<Integer, List<Server>> byHostPort = new HashMap<>();
    final Set<String> workloads = new HashSet<>();
    final List<Server> pods = new ArrayList<>();
    final NameIndex<Server> podsByWorkload = new NameIndex<>();
    boolean hasZooKeeper;
    boolean hasUnresolvedName;
  }

  private final IdentityHashMap<DeclaredStack, Index> indexes = new IdentityHashMap<>();
  private final NameIndex<Server> byName = new NameIndex<>();

  void add(Server server) {
    Index index = indexOf(server.stack());
    Reachability network = server.network();
    for (String name : network.names()) {
      index.byName.add(name, network.namespace(), server);
      byName.add(name, network.namespace(), server);
      index.hasUnresolvedName |= name.contains("$");
    }
    index.workloads.add(server.workload());
    if (server.platform() == Platform.KUBERNETES) {
      index.pods.add(server);
      index.podsByWorkload.add(server.workload(), network.namespace(), server);
    }
    index.hasZooKeeper |= !server.isKafka();
    index.byLoopback.computeIfAbsent(network.loopback(), any -> new ArrayList<>()).add(server);
    network.published().orElse(List.of()).stream()
        .flatMapToInt(PortMapping::outerPorts)
        .distinct()
        .forEach(
            port -> index.byHostPort.computeIfAbsent(port, any -> new ArrayList<>()).add(server));
  }

  /** Those of the caller's own stack that have the address's host name, or share its localhost. */
  List<Server> nearby(Server from, HostPort address) {
    return nearby(from.stack(), from.container(), address);
  }

  List<Server> nearby(DeclaredStack stack, DeclaredContainer from, HostPort address) {
    Index index = indexOf(stack);
    return address.isLoopback()
        ? beside(from, index.byLoopback.getOrDefault(from.network().loopback(), List.of()))
        : named(index.byName, from, address);
  }

  /** Those of the caller's own stack that take the address's port on the host. */
  List<Server> throughHost(Server from, HostPort address) {
    List<Server> onHost =
        indexOf(from.stack()).byLoopback.getOrDefault(Reachability.HOST_LOOPBACK, List.of());
    return address.isLoopback() && !from.network().isOnHostNetwork()
        ? List.of()
        : Stream.concat(
                publishing(from, address.port()).stream(),
                beside(from.container(), onHost).stream())
            .distinct()
            .toList();
  }

  List<Server> publishing(Server from, int port) {
    return beside(from.container(), indexOf(from.stack()).byHostPort.getOrDefault(port, List.of()));
  }

  /** Those of another stack, if only one has the name and the caller's own does not. */
  List<Server> elsewhere(Server from, HostPort address) {
    if (from.stack().others().names().contains(hostOf(address))
        || !nearby(from, address).isEmpty()) {
      return List.of();
    }
    List<Server> found =
        named(byName, from.container(), address).stream()
            .filter(server -> server.platform() == from.platform())
            .filter(server -> !areAlternatives(from.stack(), server.stack()))
            .toList();
    return found.stream().allMatch(server -> server.isAtSiteOf(found.get(0))) ? found : List.of();
  }

  /**
   * Two folders that declare one workload would overwrite each other, so only one is applied. Nor
   * does a folder that brings a ZooKeeper need another's, whatever its Service is called.
   */
  private boolean areAlternatives(DeclaredStack one, DeclaredStack other) {
    return indexOf(one).pods.stream()
        .anyMatch(
            server ->
                (!server.isKafka() && hasZooKeeper(other))
                    || !indexOf(other)
                        .podsByWorkload
                        .find(server.workload(), server.network().namespace())
                        .isEmpty());
  }

  /** Whether the address leaves the caller's stack for a host that every site would agree on. */
  boolean isRemote(Server from, HostPort address) {
    String host = hostOf(address);
    boolean isGlobal =
        host.contains(".")
            || host.contains(":")
            || from.network().extraHosts().contains(host)
            || from.platform() == Platform.PLAIN;
    return isGlobal
        && !address.isLoopback()
        && !address.isWildcard()
        && !DOCKER_HOST.contains(host)
        && !from.stack().others().names().contains(host)
        && nearby(from, address).isEmpty();
  }

  /** Whether the host is spelled like a container or a pod of the caller's stack, and is none. */
  boolean namesNothing(Server from, HostPort address) {
    String host = hostOf(address);
    Index index = indexOf(from.stack());
    if (address.isLoopback()
        || address.isWildcard()
        || index.hasUnresolvedName
        || from.stack().others().names().contains(host)
        || !nearby(from, address).isEmpty()) {
      return false;
    }
    if (from.platform() == Platform.KUBERNETES) {
      // POD.NAMESPACE is a Service for that one pod, which may be in another file.
      String[] labels = SERVICE_DOMAIN.matcher(host).replaceFirst("").split("\\.", -1);
      boolean namesOwnService =
          labels.length > 1
              && from.network().names().contains(labels[1])
              && !labels[1].equals(from.network().namespace())
              && (labels.length == 2
                  || (labels.length == 3 && labels[2].equals(from.network().namespace())));
      return (namesOwnService || (labels.length == 3 && host.contains(".svc")))
          && GENERATED_NAME.matcher(labels[0]).matches()
          && from.workload().replaceFirst("/.*", "").equals(labels[0].replaceFirst("-\\d+$", ""))
          && !from.network().pod().orElseThrow().resolvesItself(host);
    }
    // Compose also answers to PROJECT-SERVICE-1, and the project's name is not known here.
    boolean mayBeGenerated =
        GENERATED_NAME.matcher(host).matches()
            && index.workloads.stream()
                .anyMatch(service -> host.matches(".+[-_]" + Pattern.quote(service) + "[-_]\\d+"));
    return from.network().bridged()
        && host.matches("[\\w-]+")
        && !mayBeGenerated
        && !from.network().extraHosts().contains(host)
        && index.byName.find(host, "").isEmpty();
  }

  boolean hasZooKeeper(DeclaredStack stack) {
    return indexOf(stack).hasZooKeeper;
  }

  static boolean isDockerHost(HostPort address) {
    return DOCKER_HOST.contains(hostOf(address));
  }

  static String hostOf(HostPort address) {
    return address.host().toLowerCase(Locale.ROOT);
  }

  private Index indexOf(DeclaredStack stack) {
    return indexes.computeIfAbsent(stack, any -> new Index());
  }

  private static List<Server> named(
      NameIndex<Server> index, DeclaredContainer from, HostPort address) {
    String host = SERVICE_DOMAIN.matcher(hostOf(address)).replaceFirst("");
    List<Server> found = index.find(host, from.network().namespace());
    int dot = host.lastIndexOf('.');
    if (found.isEmpty() && dot > 0 && from.platform() == Platform.KUBERNETES) {
      found = index.find(host.substring(0, dot), host.substring(dot + 1));
    }
    return beside(from, found);
  }

  private static List<Server> beside(DeclaredContainer from, List<Server> servers) {
    return servers.stream().filter(server -> server.container().runsWith(from)).toList();
  }
}
