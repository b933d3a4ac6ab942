package dev.kafkaiddoctor.source.read.kraft;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.HostPort;
import dev.kafkaiddoctor.kafka.KafkaUuid;
import dev.kafkaiddoctor.kafka.Listener;
import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.KafkaServer;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.LogExtent;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.source.Deadline;
import dev.kafkaiddoctor.source.read.wire.ClientSecurity;
import dev.kafkaiddoctor.source.read.wire.KafkaApi;
import dev.kafkaiddoctor.source.read.wire.KafkaConnection;
import dev.kafkaiddoctor.source.read.wire.WireException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataResponseData;

/** Asks one live broker, in either mode, for its cluster's ID and topics, and about its logs. */
public final class BrokerProbe {
  /**
   * What a broker of a known ID is asked beside its cluster's ID.
   *
   * @param logs the node's own copies of the partitions to ask about
   */
  public record Questions(
      int nodeId, boolean topics, boolean settings, Map<PartitionName, LogExtent> logs) {}

  private BrokerProbe() {}

  public static Observed<KafkaServer.Answer> ask(
      HostPort address, Optional<Questions> more, ClientSecurity security, Deadline deadline) {
    try (KafkaConnection connection = KafkaConnection.open(address, security, deadline)) {
      KafkaApi api = new KafkaApi(connection);
      if (api.isController()) {
        return Observed.unavailable(
            "it is a controller's listener, not a broker's", "pass it with --bootstrap-controller");
      }
      boolean topics = more.map(Questions::topics).orElse(true);
      MetadataResponseData response = api.metadata(topics);
      return Observed.seen(
          new KafkaServer.Answer(
              Optional.ofNullable(response.clusterId()).map(ClusterId::new),
              Set.of(),
              Optional.empty(),
              topics ? Observed.seen(metadata(response, address)) : Observed.notAsked(),
              api.featuresEpoch(),
              false,
              more.isPresent() ? details(api, more.get()) : KafkaServer.Details.NONE));
    } catch (WireException failure) {
      return failure.asUnavailable();
    }
  }

  private static KafkaServer.Details details(KafkaApi api, Questions asked) throws WireException {
    return new KafkaServer.Details(
        new LiveLogs(api, asked.logs).ask(),
        asked.settings ? api.settings(asked.nodeId, Keys.BROKER_POLICIES) : Observed.notAsked());
  }

  private static ClusterMetadata metadata(MetadataResponseData response, HostPort address) {
    Map<String, ClusterMetadata.Topic> topics = new TreeMap<>();
    for (MetadataResponseData.MetadataResponseTopic topic : response.topics()) {
      Map<Integer, List<Integer>> replicas = new HashMap<>();
      Map<Integer, ClusterMetadata.Leadership> states = new HashMap<>();
      for (MetadataResponseData.MetadataResponsePartition partition : topic.partitions()) {
        replicas.put(partition.partitionIndex(), List.copyOf(partition.replicaNodes()));
        states.put(
            partition.partitionIndex(),
            new ClusterMetadata.Leadership(
                partition.leaderId(), partition.leaderEpoch(), List.copyOf(partition.isrNodes())));
      }
      Optional<KafkaUuid> id =
          Optional.of(topic.topicId())
              .filter(known -> !known.equals(Uuid.ZERO_UUID))
              .map(MetadataReplay::uuid);
      topics.put(topic.name(), new ClusterMetadata.Topic(id, replicas, states, Map.of(), false));
    }
    Map<Integer, ClusterMetadata.Broker> brokers = new TreeMap<>();
    // A broker shows only the endpoints of the listener that was asked, and not its name.
    response
        .brokers()
        .forEach(
            broker ->
                brokers.put(
                    broker.nodeId(),
                    new ClusterMetadata.Broker(
                        List.of(new Listener("", new HostPort(broker.host(), broker.port()))),
                        true,
                        Set.of())));
    return new ClusterMetadata(
        ClusterMetadata.Kind.BROKER,
        "the broker at " + address,
        topics,
        brokers,
        Observed.notAsked(),
        Optional.empty());
  }
}
