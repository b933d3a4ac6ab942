package dev.kafkaiddoctor.source.read.kraft;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.HostPort;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.ClusterMetadata.History;
import dev.kafkaiddoctor.model.KafkaServer;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.source.Deadline;
import dev.kafkaiddoctor.source.read.wire.ClientSecurity;
import dev.kafkaiddoctor.source.read.wire.KafkaApi;
import dev.kafkaiddoctor.source.read.wire.KafkaConnection;
import dev.kafkaiddoctor.source.read.wire.WireException;
import dev.kafkaiddoctor.source.read.wire.WireException.Stage;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.common.message.DescribeClusterResponseData;

/** Asks one controller whose it is, whether it has a leader, and what it knows. */
public final class ControllerProbe {
  private static final short CLUSTER_AUTHORIZATION_FAILED = 31;
  private static final short INVALID_REQUEST = 42;
  private static final short INCONSISTENT_CLUSTER_ID = 104;

  /** An absent ID passes too, so a match counts only if this one is rejected. */
  private static final ClusterId NOBODYS = new ClusterId("kafka-id-doctor-control-probe");

  private ControllerProbe() {}

  public static Observed<KafkaServer.Answer> ask(
      HostPort address,
      Set<ClusterId> candidates,
      BiConsumer<HostPort, Integer> leaderAt,
      ClientSecurity security,
      Deadline deadline) {
    try (KafkaConnection connection = KafkaConnection.open(address, security, deadline)) {
      KafkaApi api = new KafkaApi(connection);
      if (!api.isController()) {
        return Observed.unavailable(
            "it is a broker's listener, not a controller's",
            "use the port of the listener in controller.listener.names");
      }
      Optional<ClusterId> clusterId = Optional.empty();
      Set<ClusterId> rejected = new HashSet<>();
      if (offer(api, NOBODYS) == INCONSISTENT_CLUSTER_ID) {
        for (ClusterId candidate : candidates) {
          switch (offer(api, candidate)) {
            case INVALID_REQUEST -> clusterId = Optional.of(candidate);
            case INCONSISTENT_CLUSTER_ID -> rejected.add(candidate);
            default -> {}
          }
        }
      }
      LeaderLog log = LeaderLog.locate(api);
      if (rejected.isEmpty() || clusterId.isPresent()) {
        log.address().ifPresent(at -> leaderAt.accept(at, log.leader().orElseThrow()));
      }
      Observed<ClusterMetadata> metadata = log.read("the controller at " + address);
      // Without a leader the controller would refuse this, and log an error.
      if (clusterId.isEmpty() && log.leader().isPresent() && api.canDescribeController()) {
        DescribeClusterResponseData described = api.describeController();
        clusterId =
            described.errorCode() == 0
                ? Optional.of(new ClusterId(described.clusterId()))
                : clusterId;
      }
      return Observed.seen(
          new KafkaServer.Answer(
              clusterId,
              rejected,
              log.leader(),
              metadata,
              metadata.isSeen() ? -1 : api.featuresEpoch(),
              false,
              KafkaServer.Details.NONE));
    } catch (WireException failure) {
      return failure.asUnavailable();
    }
  }

  /**
   * Asks a leader how much of a copy of the metadata log it shares, how it elects, and who votes.
   */
  public static KafkaServer.Details details(
      HostPort address,
      Optional<History> copy,
      boolean settings,
      boolean voters,
      ClientSecurity security,
      Deadline deadline) {
    try (KafkaConnection connection = KafkaConnection.open(address, security, deadline)) {
      KafkaApi api = new KafkaApi(connection);
      LeaderLog log = LeaderLog.locate(api);
      return new KafkaServer.Details(
          Map.of(),
          settings && log.leader().isPresent()
              ? api.settings(log.leader().get(), Keys.BROKER_POLICIES)
              : Observed.notAsked(),
          copy.isPresent() ? log.sharedWith(copy.get()) : -1,
          voters ? log.displacedVoters() : Set.of());
    } catch (WireException failure) {
      return KafkaServer.Details.NONE;
    }
  }

  /** The committed metadata log, from the leader. Empty where this controller does not lead. */
  public static Optional<LogCopy> copy(HostPort address, ClientSecurity security, Deadline deadline)
      throws WireException {
    try (KafkaConnection connection = KafkaConnection.open(address, security, deadline)) {
      return LeaderLog.locate(new KafkaApi(connection)).copy();
    }
  }

  private static short offer(KafkaApi api, ClusterId candidate) throws WireException {
    short error = api.offerClusterId(candidate);
    if (error == CLUSTER_AUTHORIZATION_FAILED) {
      throw new WireException(
          Stage.AUTHORIZATION,
          "the principal lacks the ClusterAction permission on the cluster",
          null);
    }
    return error;
  }
}
