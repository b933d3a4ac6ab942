package dev.kafkaiddoctor.source.launch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kafkaiddoctor.kafka.KafkaVersion;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImagesTest {
  @ParameterizedTest
  @CsvSource({
    "apache/kafka:3.9.1, apache/kafka, 3.9.1",
    "localhost:5000/hub/apache/kafka-native:4.0.0@sha256:abc, apache/kafka-native, 4.0.0",
    "mirror.example/cp-kafka:7.6.1.arm64, confluentinc/cp-kafka, 3.6",
    "confluentinc/cp-server:6.2.0-1-ubi8, confluentinc/cp-kafka, 2.8",
    "confluentinc/confluent-local, confluentinc/confluent-local,",
    "mirror.example/team/bitnami-kafka:3.7.1-debian-12-r4, bitnami/kafka, 3.7.1",
    "quay.io/strimzi/kafka:0.45.0-kafka-3.9.0, strimzi/kafka, 3.9.0",
    "wurstmeister/kafka:2.13-2.8.1, wurstmeister/kafka, 2.8.1",
    "quay.io/debezium/kafka:2.7.3.Final, debezium/kafka, 3.7",
    "quay.io/debezium/kafka:3.2, debezium/kafka, 4.0",
    "quay.io/debezium/kafka:nightly, debezium/kafka,"
  })
  void aReferenceGivesItsProfileAndItsRelease(
      String reference, String name, @Nullable String release) {
    KafkaImage image = Images.kafka(reference).orElseThrow();

    assertThat(image.name()).isEqualTo(name);
    assertThat(image.versionOf(reference).map(KafkaVersion::toString))
        .isEqualTo(Optional.ofNullable(release));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "confluentinc/cp-kafka-connect",
        "notapache/kafka",
        "pravega/zookeeper",
        "kafka",
        ""
      })
  void aSimilarNameHasNoProfile(String reference) {
    assertThat(Images.kafka(reference)).isEmpty();
    assertThat(Images.zooKeeper(reference)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "apache/kafka, newest",
    "confluentinc/cp-kafka:latest.arm64, newest",
    "confluentinc/cp-kafka:latest-ubi8,",
    "bitnamilegacy/kafka:latest, 4.0.0",
    "wurstmeister/kafka, 2.8.1",
    "apache/kafka@sha256:abc,",
    "apache/kafka:${TAG},",
    "quay.io/debezium/kafka,"
  })
  void latestIsWhatAPullGetsToday(String reference, @Nullable String release) {
    assertThat(
            Images.latest(reference)
                .map(
                    found -> found.equals(KafkaVersion.NEWEST_KNOWN) ? "newest" : found.toString()))
        .isEqualTo(Optional.ofNullable(release));
  }
}
