package dev.kafkaiddoctor.model.deployment;

import static java.util.stream.Collectors.toSet;

import dev.kafkaiddoctor.model.Setting;
import dev.kafkaiddoctor.model.container.Mount;
import java.util.List;
import java.util.Set;

/**
 * What is deployed together: a Compose project, a set of manifests, or one properties file.
 *
 * @param site equal for stacks that are variants of one project, and so never run side by side
 * @param volumeNames all that are taken, be they mounted or only declared
 * @param toolMounts those that show another use: shared, worked in, or holding a file that is named
 * @param images those that are pulled for its containers, as they are written
 * @param invocation the doctor's arguments that lint it again
 */
public record DeclaredStack(
    String site,
    List<DeclaredServer> members,
    List<OperatedCluster> operated,
    Others others,
    Set<String> volumeNames,
    Set<Mount> toolMounts,
    List<Setting> images,
    List<Deletion> deletions,
    Set<String> sharedNetworks,
    List<BlindSpot> blindSpots,
    List<String> invocation) {

  /**
   * Its containers that are neither Kafka nor ZooKeeper.
   *
   * @param ports those that they take on the host, as a proxy in front of a broker does
   */
  public record Others(Set<String> names, Set<Integer> ports, List<DeclaredClient> clients) {}

  /** Servers with nothing around them. */
  public static DeclaredStack of(
      String site, List<DeclaredServer> members, List<String> invocation) {
    return new DeclaredStack(
        site,
        members,
        List.of(),
        new Others(Set.of(), Set.of(), List.of()),
        members.stream()
            .flatMap(member -> member.container().mounts().stream())
            .map(Mount::source)
            .collect(toSet()),
        Set.of(),
        List.of(),
        List.of(),
        Set.of(),
        List.of(),
        invocation);
  }
}
