package dev.kafkaiddoctor.source.launch;

import dev.kafkaiddoctor.kafka.KafkaVersion;
import dev.kafkaiddoctor.source.InputException;
import dev.kafkaiddoctor.source.launch.ZooKeeperImage.Dir;
import dev.kafkaiddoctor.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Every image that has a profile. */
public final class Images {
  /** An image that is built on another comes first, because it has that one's marker too. */
  private static final List<KafkaImage> KAFKA =
      List.of(
          ApacheImages.NATIVE,
          ApacheImages.JVM,
          ConfluentImages.LOCAL,
          ConfluentImages.PLATFORM,
          BitnamiImage.KAFKA,
          CommunityImages.STRIMZI,
          CommunityImages.WURSTMEISTER,
          DebeziumImage.KAFKA);

  private static final List<ZooKeeperImage> ZOOKEEPER =
      List.of(
          new ZooKeeperImage(
              List.of("confluentinc/cp-zookeeper", "cp-zookeeper"),
              List.of(
                  "/var/lib/zookeeper/data", "/var/lib/zookeeper/log", "/etc/zookeeper/secrets"),
              "/etc/kafka/zookeeper.properties",
              false,
              new Dir("/var/lib/zookeeper/data", ""),
              new Dir("/var/lib/zookeeper/log", ""),
              1000,
              ConfluentImages.FOLDERS,
              "ZOOKEEPER_SERVERS"),
          new ZooKeeperImage(
              List.of("bitnami/zookeeper", "bitnamilegacy/zookeeper", "bitnamisecure/zookeeper"),
              List.of(),
              "/opt/bitnami/zookeeper/conf/zoo.cfg",
              true,
              new Dir("/bitnami/zookeeper/data", ""),
              new Dir("", "ZOO_DATA_LOG_DIR"),
              1001,
              List.of("/bitnami/zookeeper", "/bitnami/zookeeper/data", "/opt/bitnami"),
              "ZOO_SERVERS"),
          new ZooKeeperImage(
              List.of("debezium/zookeeper"),
              List.of("/zookeeper/data", "/zookeeper/txns", "/zookeeper/conf"),
              "/zookeeper/conf/zoo.cfg",
              true,
              new Dir("/zookeeper/data", ""),
              new Dir("/zookeeper/txns", ""),
              1001,
              List.of("/zookeeper", "/zookeeper/data", "/zookeeper/txns"),
              "SERVER_COUNT"),
          new ZooKeeperImage(
              List.of("library/zookeeper", "31z4/zookeeper"),
              List.of("/data", "/datalog", "/logs"),
              "/conf/zoo.cfg",
              true,
              new Dir("/data", "ZOO_DATA_DIR"),
              new Dir("/datalog", "ZOO_DATA_LOG_DIR"),
              1000,
              List.of(),
              "ZOO_SERVERS"),
          wurstmeister("3.4.13"));

  /** For an image of which nothing is known, so that only its command can say what it starts. */
  public static final KafkaImage OTHER =
      new KafkaImage(
          List.of("the image"),
          TagScheme.SILENT,
          new Layout("", List.of(), "", "", List.of(), "/", Optional.empty(), 0, List.of()),
          "",
          List.of(),
          List.of());

  private static final Map<String, Optional<KafkaImage>> KAFKA_BY_REFERENCE =
      new ConcurrentHashMap<>();

  private Images() {}

  /** In the order in which to look for their markers. */
  public static List<KafkaImage> kafka() {
    return KAFKA;
  }

  public static Optional<KafkaImage> kafka(String reference) {
    return KAFKA_BY_REFERENCE.computeIfAbsent(
        reference,
        any -> {
          ImageReference image = ImageReference.parse(reference);
          return KAFKA.stream()
              .filter(profile -> image.isOneOf(profile.repositories()))
              .findFirst();
        });
  }

  /** The release that a pull of latest, or of no tag, gets today. Empty for any other reference. */
  public static Optional<KafkaVersion> latest(String reference) {
    ImageReference image = ImageReference.parse(reference);
    // The tag of an older base, such as latest-ubi8, stays at the last release that was built on
    // it.
    if (reference.contains("@") || !image.tag().matches("(latest(-ubi9)?([.-]a(rm|md)64)?)?")) {
      return Optional.empty();
    }
    // These repositories get no new images.
    if (image.isOneOf(List.of("bitnami/kafka", "bitnamilegacy/kafka"))) {
      return Optional.of(new KafkaVersion(4, 0, 0));
    }
    if (image.isOneOf(CommunityImages.WURSTMEISTER.repositories())) {
      return Optional.of(new KafkaVersion(2, 8, 1));
    }
    return kafka(reference)
        .filter(
            profile -> profile.tags() == TagScheme.KAFKA || profile.tags() == TagScheme.CONFLUENT)
        .filter(profile -> !image.path().endsWith("cp-enterprise-kafka"))
        .map(profile -> KafkaVersion.NEWEST_KNOWN);
  }

  /** For a name that the user gave. */
  public static KafkaImage named(String reference) {
    return kafka(reference)
        .orElseThrow(
            () ->
                new InputException(
                    "The image "
                        + reference
                        + " has no profile; name the one that it is built on: "
                        + Words.list(KAFKA.stream().map(KafkaImage::name).toList())
                        + "."));
  }

  public static List<ZooKeeperImage> zooKeeper() {
    return ZOOKEEPER;
  }

  public static Optional<ZooKeeperImage> zooKeeper(String reference) {
    ImageReference image = ImageReference.parse(reference);
    if (image.isOneOf(List.of("wurstmeister/zookeeper")) && image.tag().matches("3\\.4\\.\\d+")) {
      return Optional.of(wurstmeister(image.tag()));
    }
    return ZOOKEEPER.stream().filter(profile -> image.isOneOf(profile.repositories())).findFirst();
  }

  /** Its paths hold the ZooKeeper release. */
  private static ZooKeeperImage wurstmeister(String release) {
    String home = "/opt/zookeeper-" + release;
    return new ZooKeeperImage(
        List.of("wurstmeister/zookeeper"),
        List.of(home + "/conf", home + "/data"),
        home + "/conf/zoo.cfg",
        true,
        new Dir(home + "/data", ""),
        new Dir("", ""),
        0,
        List.of(),
        "");
  }
}
