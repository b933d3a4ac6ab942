package dev.kafkaiddoctor.model;

import dev.kafkaiddoctor.kafka.KafkaVersion;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Everything that was seen about one node, whatever it was read from. */
public record Member(
    Node node,
    Intent intent,
    Place place,
    Instant time,
    Storage storage,
    Network network,
    ZooKeeperFiles zooKeeperFiles,
    Memo memo) {
  public Member(
      Node node,
      Intent intent,
      Place place,
      Instant time,
      Storage storage,
      Network network,
      ZooKeeperFiles zooKeeperFiles) {
    this(node, intent, place, time, storage, network, zooKeeperFiles, new Memo());
  }

  /** A conclusion that many rules draw. There is one way to each type of them. */
  public <T> T fact(Class<T> type, Function<Member, T> conclusion) {
    return memo.get(type, this, conclusion);
  }

  /** For a node known only by its declaration, as in a manifest. */
  public static Member ofDeclared(Node node, Intent intent, Place place) {
    return new Member(
        node,
        intent,
        place,
        Instant.EPOCH,
        Storage.NOT_ASKED,
        Network.NOT_ASKED,
        ZooKeeperFiles.NONE);
  }

  public String name() {
    return place.name();
  }

  public Host host() {
    return place.host();
  }

  /** Asks about the config. Empty where the answer depends on a setting that is unknown. */
  public <T> Optional<T> find(Function<NodeConfig, Optional<T>> question) {
    try {
      return question.apply(config());
    } catch (UnknownSettingException unknown) {
      return Optional.empty();
    }
  }

  public <T> List<T> all(Function<NodeConfig, List<T>> question) {
    return find(config -> Optional.of(question.apply(config))).orElse(List.of());
  }

  public boolean surely(Predicate<NodeConfig> question) {
    return find(config -> Optional.of(question.test(config))).orElse(false);
  }

  public NodeConfig config() {
    return node.config();
  }

  public KafkaVersion kafka() {
    return node.kafka();
  }

  /** For a fact that the releases agree on, where the node's own may be unknown. */
  public Member withRelease() {
    return assuming(node.version().orElse(KafkaVersion.NEWEST_KNOWN));
  }

  /** Whether its disks and servers were looked at, now or when a full record was collected. */
  public boolean hasState() {
    return place.isLive() || (place instanceof NodeRecord record && record.state().isPresent());
  }

  public Member at(Place other) {
    return new Member(node, intent, other, time, storage, network, zooKeeperFiles);
  }

  /** The same, where these arguments of the doctor diagnose it again. */
  public Member foundBy(List<String> invocation) {
    return new Member(
        new Node(
            config(),
            node.configured(),
            node.version(),
            node.formatStep(),
            node.tools(),
            invocation),
        intent,
        place,
        time,
        storage,
        network,
        zooKeeperFiles);
  }

  public Member with(Network other) {
    return new Member(node, intent, place, time, storage, other, zooKeeperFiles);
  }

  public Member assuming(KafkaVersion release) {
    return node.version().equals(Optional.of(release))
        ? this
        : memo.get(
            release,
            this,
            any ->
                new Member(
                    node.running(release), intent, place, time, storage, network, zooKeeperFiles));
  }
}
