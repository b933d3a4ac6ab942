package dev.kafkaiddoctor.oracle.cluster;

import static java.util.stream.Collectors.toSet;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;

/** The cluster as a client finds it that starts from one broker. */
record View(Map<Integer, String> brokers, Map<TopicPartition, Replicas> partitions) {

  record Replicas(int leader, int epoch, List<Integer> assigned, List<Integer> inSync) {}

  static Optional<View> from(Host host) {
    return host.isBroker && host.node.hasStarted()
        ? Wire.metadata(host.node.address()).map(View::of)
        : Optional.empty();
  }

  private static View of(MetadataResponseData metadata) {
    Map<Integer, String> brokers = new HashMap<>();
    metadata.brokers().forEach(one -> brokers.put(one.nodeId(), one.host() + ":" + one.port()));
    Map<TopicPartition, Replicas> partitions = new HashMap<>();
    for (MetadataResponseData.MetadataResponseTopic topic : metadata.topics()) {
      for (MetadataResponsePartition one : topic.partitions()) {
        partitions.put(
            new TopicPartition(topic.name(), one.partitionIndex()),
            new Replicas(one.leaderId(), one.leaderEpoch(), one.replicaNodes(), one.isrNodes()));
      }
    }
    return new View(brokers, partitions);
  }

  Optional<String> leaderOf(TopicPartition partition) {
    return Optional.ofNullable(partitions.get(partition)).map(one -> brokers.get(one.leader));
  }

  /** Whether it has no leader while a broker that may yet lead it is away. */
  boolean awaitsAbsentReplica(TopicPartition partition) {
    Replicas replicas = partitions.get(partition);
    return replicas != null
        && leaderOf(partition).isEmpty()
        && !brokers.keySet().containsAll(replicas.assigned);
  }

  Set<TopicPartition> assignedTo(int broker) {
    return partitions.keySet().stream()
        .filter(partition -> partitions.get(partition).assigned.contains(broker))
        .collect(toSet());
  }

  /** Reads every partition from its leader. */
  Set<String> served() {
    Set<String> values = new HashSet<>();
    brokers.forEach(
        (id, address) -> {
          List<TopicPartition> led =
              partitions.keySet().stream().filter(one -> partitions.get(one).leader == id).toList();
          if (!led.isEmpty()) {
            values.addAll(Wire.consume(address, led));
          }
        });
    return values;
  }

  @Override
  public String toString() {
    return "brokers "
        + brokers.keySet()
        + ", "
        + partitions.entrySet().stream()
            .map(
                one ->
                    "%s leader %d of %s isr %s"
                        .formatted(
                            one.getKey(),
                            one.getValue().leader,
                            one.getValue().assigned,
                            one.getValue().inSync))
            .sorted()
            .toList();
  }
}
