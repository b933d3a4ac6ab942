package dev.kafkaiddoctor.lint;

import static dev.kafkaiddoctor.lint.Stacks.APACHE;
import static dev.kafkaiddoctor.lint.Stacks.DATA;
import static dev.kafkaiddoctor.lint.Stacks.assertFinds;
import static dev.kafkaiddoctor.lint.Stacks.compose;
import static dev.kafkaiddoctor.lint.Stacks.kraft;
import static dev.kafkaiddoctor.lint.Stacks.lint;
import static dev.kafkaiddoctor.lint.Stacks.node;
import static dev.kafkaiddoctor.lint.Stacks.service;
import static dev.kafkaiddoctor.lint.Stacks.unchecked;
import static dev.kafkaiddoctor.lint.Stacks.volumes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kafkaiddoctor.lab.Doctor;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.JsonReport;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Things that look like a fault and are none, and the like that are one. */
class QuietTest {
  private static final String ONE = "1@k1:9093";
  private static final String ELSEWHERE = "data-not-persisted/writes-elsewhere";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "./data:/data | |" + ELSEWHERE,
        "./k:/bitnami/kafka | |" + ELSEWHERE,
        "./k:/tmp/kraft-combined-logs | |" + ELSEWHERE,
        "kafka-store:/mnt/x | |" + ELSEWHERE,
        "./data:/data | working_dir: /data |",
        "./transfer:/data-transfer | |",
        "./core:/tiered-storage-for-kafka/core | |",
        "jolokia:/opt/jolokia | |",
        "kafka-tools:/opt/tools | command: /opt/tools/wait.sh && /etc/confluent/docker/run |"
      })
  void aMountIsTakenForTheDataOnlyWhereNothingSpeaksOfAnotherUse(
      String mount, @Nullable String field, @Nullable String expected) {
    assertFinds(
        lint(folder, compose(node(1, ONE, volumes(mount) + (field == null ? "" : "\n" + field)))),
        Stream.ofNullable(expected).toArray(String[]::new));
  }

  @Test
  void aFolderThatAnotherServiceMountsTooIsForExchange() {
    String data = volumes("./data:/data");

    assertFinds(lint(folder, compose(node(1, ONE, data), service("app", "app", data, List.of()))));
  }

  @Test
  void aVolumeThatNothingFillsHoldsNoConfig() {
    String stack =
        compose(
                service(
                    "k1",
                    APACHE,
                    volumes("config:/mnt/shared/config", "data:" + DATA),
                    kraft("k1", 1, ONE)))
            + "volumes: {data: {}, config: %s}";

    assertFinds(lint(folder, stack.formatted("{}")), ELSEWHERE);
    assertFinds(lint(folder, stack.formatted("{external: true}")));
  }

  @Test
  void examplesThatASearchFindsAreNotTakenForOneCluster() {
    String config =
        "broker.id=1\nzookeeper.connect=%s:2181\nadvertised.listeners=PLAINTEXT://%s:9092\n";
    Io.write(folder.resolve("a/server.properties"), config.formatted("zookeeper", "a"));
    Io.write(folder.resolve("a/server-tls.properties"), config.formatted("zookeeper", "a"));
    Io.write(folder.resolve("b/server.properties"), config.formatted("zookeeper", "b"));
    Io.write(folder.resolve("presto/node.properties"), "node.id=coordinator\n");
    assertFinds(Doctor.json(folder, "lint", "."));

    Io.write(folder.resolve("c/server.properties"), config.formatted("zk.example", "c"));
    Io.write(folder.resolve("d/server.properties"), config.formatted("zk.example", "d"));
    assertFinds(Doctor.json(folder, "lint", "."), "node-id-duplicate/declared-twice");
  }

  @Test
  void aSecondCopyOfAWorkloadIsAnAlternativeAndNoSecondNode() {
    String broker =
        """
        {kind: Deployment, metadata: {name: %s}, spec: {template: {spec: {containers: [{
          image: "confluentinc/cp-kafka:7.5.0", env: [
            {name: KAFKA_BROKER_ID, value: "1"},
            {name: KAFKA_ZOOKEEPER_CONNECT, value: "zk:2181"},
            {name: KAFKA_ADVERTISED_LISTENERS, value: "PLAINTEXT://bus.example:9092"}]}]}}}}
        """;
    Io.write(folder.resolve("live/broker.yaml"), broker.formatted("bus"));
    Io.write(
        folder.resolve("live/zk.yaml"),
        """
        {kind: Deployment, metadata: {name: zk}, spec: {template: {metadata: {labels: {app: zk}},
          spec: {containers: [{image: "zookeeper:3.9"}]}}}}
        ---
        {kind: Service, metadata: {name: zk}, spec: {selector: {app: zk}, ports: [{port: 2181}]}}
        """);

    Io.write(folder.resolve("old/broker.yaml"), broker.formatted("bus"));
    assertThat(Doctor.json(folder, "lint", ".").codes()).doesNotContain("node-id-duplicate");

    Io.write(folder.resolve("old/broker.yaml"), broker.formatted("second-bus"));
    assertFinds(Doctor.json(folder, "lint", ".", "--ignore=too-few-brokers"));
    assertThat(Doctor.json(folder, "lint", "live/broker.yaml", "old/broker.yaml").codes())
        .contains("node-id-duplicate");

    Io.write(
        folder.resolve("old/broker.yaml"),
        broker.formatted("second-bus").replace("//bus", "//second"));
    assertThat(Doctor.json(folder, "lint", ".").codes()).contains("node-id-duplicate");

    Io.write(
        folder.resolve("old/zk.yaml"),
        "{kind: Pod, metadata: {name: own-zk}, spec: {containers: [{image: 'zookeeper:3.9'}]}}");
    assertThat(Doctor.json(folder, "lint", ".").codes()).doesNotContain("node-id-duplicate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"KAFKA_NODE_ID : 1", "=1"})
  void anEntryThatNamesNoVariableIsPointedAt(String entry) {
    assertThat(
            Stacks.unchecked(
                lint(folder, compose(service("kafka", Stacks.APACHE, "", List.of(entry))))))
        .contains("the entry at <stdin>:5 is not written as NAME=VALUE");
  }

  @Test
  void aMountOverTheImagesOwnDefaultsLeavesThemUnknown() {
    String mounts =
        Stacks.volumes("./my.properties:/etc/kafka/docker/server.properties", "k:" + Stacks.DATA);

    JsonReport report = lint(folder, compose(service("kafka", Stacks.APACHE, mounts, List.of())));

    assertThat(report.codes()).doesNotContain("data-not-persisted");
    assertThat(Stacks.unchecked(report)).contains("log.dirs", "changes how the image starts");
  }

  @Test
  void anImageThatIsNeverPulledIsNotMissedOnDockerHub() {
    String pod =
        "{kind: Deployment, metadata: {name: zk}, spec: {template: {spec: {containers:"
            + " [{image: 'bitnami/zookeeper:3.9', imagePullPolicy: %s}]}}}}";
    String stack = compose(service("zk", "bitnami/zookeeper:3.9", "pull_policy: %s", List.of()));

    assertThat(lint(folder, pod.formatted("Never")).codes()).doesNotContain("image-withdrawn");
    assertThat(lint(folder, pod.formatted("Always")).codes()).contains("image-withdrawn");
    assertThat(lint(folder, stack.formatted("never")).codes()).doesNotContain("image-withdrawn");
    assertThat(lint(folder, stack.formatted("missing")).codes()).contains("image-withdrawn");
  }

  @Test
  void aServerIsNeverPassedOverAndItsToolsAreNotListed() {
    String report =
        unchecked(
            lint(
                folder,
                compose(
                    node(1, ONE, "command: kafka-configs --alter && /opt/own/boot"),
                    service("jmx-kafka1", "acme/jmx-exporter", "", List.of()))));
    String idle =
        "{kind: StatefulSet, metadata: {name: k}, spec: {replicas: 0, template: {spec: {containers:"
            + " [{image: apache/kafka}]}}}}";

    assertThat(report).contains("k1").doesNotContain("jmx");
    assertThat(unchecked(lint(folder, idle))).contains("no replicas");
  }

  @Test
  void anOverrideWithNothingToOverrideIsListedAndNotJudged() {
    Io.write(
        folder.resolve("tools/compose.override.yml"),
        compose(service("k", "confluentinc/cp-server:7.3.0", "", List.of())));
    JsonReport report = Doctor.json(folder, "lint", ".");

    assertThat(report.codes()).isEmpty();
    assertThat(unchecked(report)).contains("compose.override.yml");
  }

  @Test
  void aClaimThatNoPodRefersToCountsWhereItHasTheWorkloadsName() {
    String manifests =
        """
        {kind: Deployment, metadata: {name: bus-deployment}, spec: {template: {spec: {containers: [{image: apache/kafka}]}}}}
        ---
        {kind: PersistentVolumeClaim, metadata: {name: %s}}
        """;

    assertThat(Stacks.found(lint(folder, manifests.formatted("bus-claim"))))
        .contains("data-not-persisted/claim-not-mounted");
    assertFinds(lint(folder, manifests.formatted("postgres-claim")));
  }
}
