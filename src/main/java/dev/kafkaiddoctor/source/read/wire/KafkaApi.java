package dev.kafkaiddoctor.source.read.wire;

import static java.util.stream.Collectors.toMap;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.source.read.wire.WireException.Stage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchSnapshotRequestData;
import org.apache.kafka.common.message.FetchSnapshotResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;

/** Every request that the doctor sends to diagnose. All of them only read. */
public final class KafkaApi {
  private static final short FETCH = 1;
  private static final short LIST_OFFSETS = 2;
  private static final short METADATA = 3;
  private static final short API_VERSIONS = 18;
  private static final short DESCRIBE_CONFIGS = 32;
  private static final short VOTE = 52;
  private static final short DESCRIBE_CLUSTER = 60;

  /** The first Fetch that carries a cluster ID. */
  private static final int FETCH_WITH_CLUSTER_ID = 12;

  /** From here on a controller says where its leader is. From 13, topics go by their IDs. */
  private static final int FETCH_WITH_ENDPOINTS = 17;

  /** With a real replica ID the leader would record the doctor as a follower. */
  private static final int NO_REPLICA = -1;

  /** With this one a follower answers too, and ListOffsets gives the end of its log. */
  private static final int DEBUGGING_REPLICA = -2;

  private static final int LIST_OFFSETS_WITH_TIERS = 9;
  private static final byte TOPIC_RESOURCE = 2;
  private static final byte BROKER_RESOURCE = 4;

  private static final int VERSIONS_WITH_FEATURES = 3;
  public static final int FETCH_BYTES = 8 << 20;
  private static final byte CONTROLLER_ENDPOINT = 2;

  private final KafkaConnection connection;
  private final ApiVersionsResponseData versions;

  /** Asks for the server's API versions, which every server answers. */
  public KafkaApi(KafkaConnection connection) throws WireException {
    this.connection = connection;
    this.versions =
        connection.exchange(new ApiVersionsRequestData(), 0, false, new ApiVersionsResponseData());
  }

  public boolean isController() {
    return highestVersion(VOTE) >= 0;
  }

  /** The highest version of a request that the server takes, or -1. */
  public int highestVersion(short apiKey) {
    ApiVersionsResponseData.ApiVersion api = versions.apiKeys().find(apiKey);
    return api == null ? -1 : api.maxVersion();
  }

  /** In KRaft, the last metadata offset that was applied, or -1. A controller tells from 3.6. */
  public long featuresEpoch() throws WireException {
    if (highestVersion(API_VERSIONS) < VERSIONS_WITH_FEATURES) {
      return -1;
    }
    return connection
        .exchange(
            new ApiVersionsRequestData()
                .setClientSoftwareName("kafka-id-doctor")
                .setClientSoftwareVersion("1"),
            VERSIONS_WITH_FEATURES,
            true,
            new ApiVersionsResponseData())
        .finalizedFeaturesEpoch();
  }

  /** A leader or a follower answers, for its own log. */
  public ListOffsetsResponseData listOffsets(List<ListOffsetsRequestData.ListOffsetsTopic> topics)
      throws WireException {
    return connection.exchange(
        new ListOffsetsRequestData().setReplicaId(DEBUGGING_REPLICA).setTopics(topics),
        tellsTheEndOfItsTier()
            ? LIST_OFFSETS_WITH_TIERS
            : Math.min(highestVersion(LIST_OFFSETS), 5),
        tellsTheEndOfItsTier(),
        new ListOffsetsResponseData());
  }

  /** From 3.9. */
  public boolean tellsTheEndOfItsTier() throws WireException {
    return highestVersion(LIST_OFFSETS) >= LIST_OFFSETS_WITH_TIERS;
  }

  /**
   * From 2.7. Each partition is to name an epoch and an offset beyond its log, and gets no record.
   */
  public FetchResponseData endsOfEpochs(List<FetchRequestData.FetchTopic> topics)
      throws WireException {
    return highestVersion(FETCH) < FETCH_WITH_CLUSTER_ID
        ? new FetchResponseData()
        : connection.exchange(
            new FetchRequestData().setReplicaId(DEBUGGING_REPLICA).setMaxBytes(0).setTopics(topics),
            FETCH_WITH_CLUSTER_ID,
            true,
            new FetchResponseData());
  }

  /** A server's own values of these keys, from whichever level. A controller tells from 3.7. */
  public Observed<Map<String, String>> settings(int nodeId, Set<String> keys) throws WireException {
    return describe(BROKER_RESOURCE, Set.of(Integer.toString(nodeId)), keys).values().stream()
        .findFirst()
        .map(Observed::seen)
        .orElse(Observed.notAsked());
  }

  /** The values of these keys as this broker applies them, by topic. */
  public Map<String, Map<String, String>> topicSettings(Set<String> topics, Set<String> keys)
      throws WireException {
    return describe(TOPIC_RESOURCE, topics, keys);
  }

  private Map<String, Map<String, String>> describe(byte type, Set<String> names, Set<String> keys)
      throws WireException {
    if (names.isEmpty() || highestVersion(DESCRIBE_CONFIGS) < 1) {
      return Map.of();
    }
    List<DescribeConfigsRequestData.DescribeConfigsResource> resources =
        names.stream()
            .map(
                name ->
                    new DescribeConfigsRequestData.DescribeConfigsResource()
                        .setResourceType(type)
                        .setResourceName(name)
                        .setConfigurationKeys(List.copyOf(keys)))
            .toList();
    return connection
        .exchange(
            new DescribeConfigsRequestData().setResources(resources),
            1,
            false,
            new DescribeConfigsResponseData())
        .results()
        .stream()
        .filter(result -> result.errorCode() == 0)
        .collect(
            toMap(
                result -> result.resourceName(),
                result ->
                    result.configs().stream()
                        .filter(config -> keys.contains(config.name()) && config.value() != null)
                        .collect(toMap(config -> config.name(), config -> config.value())),
                (first, again) -> first));
  }

  public boolean canDescribeController() {
    return highestVersion(DESCRIBE_CLUSTER) >= 1;
  }

  public DescribeClusterResponseData describeController() throws WireException {
    return connection.exchange(
        new DescribeClusterRequestData().setEndpointType(CONTROLLER_ENDPOINT),
        1,
        true,
        new DescribeClusterResponseData());
  }

  /** For the leader of a dynamic quorum, which knows the version that has the times of fetches. */
  public DescribeQuorumResponseData describeQuorum() throws WireException {
    DescribeQuorumRequestData.TopicData topic =
        new DescribeQuorumRequestData.TopicData()
            .setTopicName(PartitionName.METADATA_TOPIC)
            .setPartitions(List.of(new DescribeQuorumRequestData.PartitionData()));
    return connection.exchange(
        new DescribeQuorumRequestData().setTopics(List.of(topic)),
        1,
        true,
        new DescribeQuorumResponseData());
  }

  /** Never names a topic, because naming one can create it. */
  public MetadataResponseData metadata(boolean withTopics) throws WireException {
    int version = Math.min(highestVersion(METADATA), 12);
    if (version < 2) {
      throw new WireException(Stage.REQUEST, "it does not serve cluster metadata", null);
    }
    MetadataRequestData request =
        new MetadataRequestData().setTopics(withTopics ? null : List.of());
    return connection.exchange(request, version, version >= 9, new MetadataResponseData());
  }

  /**
   * Sends a controller a Fetch with no topics. It checks the cluster ID before anything else, so
   * this works with no leader, and changes nothing.
   *
   * @return the error code, which tells a match from a mismatch
   */
  public short offerClusterId(ClusterId candidate) throws WireException {
    return fetch(new FetchRequestData().setClusterId(candidate.value()), FETCH_WITH_CLUSTER_ID)
        .errorCode();
  }

  public FetchResponseData fetchMetadataLog(int leaderEpoch, long offset, int lastEpoch, int bytes)
      throws WireException {
    FetchRequestData.FetchPartition partition =
        new FetchRequestData.FetchPartition()
            .setCurrentLeaderEpoch(leaderEpoch)
            .setFetchOffset(offset)
            .setLastFetchedEpoch(lastEpoch)
            .setPartitionMaxBytes(bytes);
    FetchRequestData.FetchTopic topic =
        new FetchRequestData.FetchTopic()
            .setTopic(PartitionName.METADATA_TOPIC)
            .setTopicId(Uuid.METADATA_TOPIC_ID)
            .setPartitions(List.of(partition));
    return fetch(
        new FetchRequestData().setMaxBytes(bytes).setTopics(List.of(topic)),
        Math.min(highestVersion(FETCH), FETCH_WITH_ENDPOINTS));
  }

  public FetchSnapshotResponseData fetchSnapshot(
      int leaderEpoch, FetchResponseData.SnapshotId id, long position) throws WireException {
    FetchSnapshotRequestData.PartitionSnapshot partition =
        new FetchSnapshotRequestData.PartitionSnapshot()
            .setCurrentLeaderEpoch(leaderEpoch)
            .setSnapshotId(
                new FetchSnapshotRequestData.SnapshotId()
                    .setEndOffset(id.endOffset())
                    .setEpoch(id.epoch()))
            .setPosition(position);
    FetchSnapshotRequestData request =
        new FetchSnapshotRequestData()
            .setReplicaId(NO_REPLICA)
            .setMaxBytes(FETCH_BYTES)
            .setTopics(
                List.of(
                    new FetchSnapshotRequestData.TopicSnapshot()
                        .setName(PartitionName.METADATA_TOPIC)
                        .setPartitions(List.of(partition))));
    return connection.exchange(request, 0, true, new FetchSnapshotResponseData());
  }

  private FetchResponseData fetch(FetchRequestData request, int version) throws WireException {
    return connection.exchange(
        request.setReplicaId(NO_REPLICA), version, true, new FetchResponseData());
  }
}
