package dev.kafkaiddoctor.lint;

import static dev.kafkaiddoctor.lint.Stacks.DATA;
import static dev.kafkaiddoctor.lint.Stacks.assertFinds;
import static dev.kafkaiddoctor.lint.Stacks.broker;
import static dev.kafkaiddoctor.lint.Stacks.compose;
import static dev.kafkaiddoctor.lint.Stacks.service;
import static dev.kafkaiddoctor.lint.Stacks.volumes;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kafkaiddoctor.lab.Doctor;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.Run;
import dev.kafkaiddoctor.model.Keys;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The patch on files as people save them. {@link FixturesTest} has what it cures. */
class PatchTest {
  private static final String ZOOKEEPER = service("zk", "zookeeper", "", List.of());
  private static final String STACK = compose(ZOOKEEPER, broker(volumes("./k:" + DATA)));

  @TempDir Path folder;

  private Run patch(String name, String text) {
    Io.write(folder.resolve(name), text);
    Run diff = Doctor.run(folder, "lint", "--diff", name);
    Fixture.apply(folder, diff.out());
    assertFinds(Doctor.json(folder, "lint", name));
    return diff;
  }

  static Stream<String> savings() {
    return Stream.of(
        STACK.replace("\n", "\r\n"),
        STACK.stripTrailing(),
        Keys.BYTE_ORDER_MARK + STACK,
        "--- # one\n" + STACK + "# the end\n\n");
  }

  @ParameterizedTest
  @MethodSource("savings")
  void everyLineOfTheFileStaysAsItWas(String text) {
    patch("my stack.yml", text);
    String after = Io.read(folder.resolve("my stack.yml"));

    assertThat(after.lines()).containsSubsequence(text.lines().toList());
    assertThat(after.replace("\r\n", "").contains("\n")).isEqualTo(!text.contains("\r\n"));
  }

  @Test
  void aFileInUtf16IsNamedAsTheReasonForNoPatch() throws IOException {
    Files.writeString(folder.resolve("compose.yaml"), STACK, StandardCharsets.UTF_16);

    Run diff = Doctor.run(folder, "lint", "--diff", "compose.yaml");

    assertThat(diff.out()).isEmpty();
    assertThat(diff.err()).contains("compose.yaml is not a file in UTF-8");
  }

  @Test
  void noClaimIsAddedWhereTheOthersNameTheirStorageClass() {
    String set =
        """
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: zk}
        spec:
          template:
            spec:
              containers:
                - image: zookeeper:3.9
                  volumeMounts:
                    - name: data
                      mountPath: /var/lib/zookeeper/data
          volumeClaimTemplates:
            - metadata: {name: data}
              spec: {%s}
        """;

    Io.write(folder.resolve("zk.yaml"), set.formatted(""));
    assertThat(Doctor.run(folder, "lint", "--diff").out()).contains("10Gi");

    Io.write(folder.resolve("zk.yaml"), set.formatted("storageClassName: fast"));
    Run diff = Doctor.run(folder, "lint", "--diff");
    assertThat(diff.out()).isEmpty();
    assertThat(diff.err()).contains("data-not-persisted");
  }

  @Test
  void yamlThatIsLeftToAPersonKeepsItsLines() {
    Io.write(
        folder.resolve("kafka.yaml"),
        """
        kind: Pod
        metadata: {name: bus}
        spec:
          containers:
            - image: confluentinc/cp-kafka:7.6.1
              envFrom: [{configMapRef: {name: bus}}]
              env: []
        ---
        kind: ConfigMap
        metadata: {name: bus}
        data: {KAFKA_ZOOKEEPER_CONNECT: "zk:2181", KAFKA_ADVERTISED_LISTENERS: "PLAINTEXT://bus:9092"}
        ---
        {kind: Pod, metadata: {name: zk}, spec: {containers: [{image: "zookeeper:3.9"}]}}
        """);
    String lines = "env:\n  - name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR\n    value: \"1\"";

    assertThat(Doctor.run(folder, "lint").out()).contains("Write:\n" + lines.indent(9));
    assertThat(Doctor.json(folder, "lint").json().findValue("lines"))
        .map(JsonNode::asText)
        .containsExactlyElementsOf(lines.lines().toList());
  }

  @Test
  void theCopyComesFirstOnStandardError() {
    assertThat(patch("compose.yaml", STACK).err())
        .containsSubsequence(
            "Before you apply",
            "stop zk",
            "cp zk:/data/.",
            "After it",
            "--volume=./zk-data:/old:ro zk -R /old/. /data");
  }

  @Test
  void aSecretBesideAnEditIsNotPrinted() {
    Run diff =
        patch(
            "compose.yaml",
            compose(
                service("zk", "zookeeper", "", List.of("ZOO_PASSWORD=hunter2")),
                broker(volumes("./k:" + DATA), "KAFKA_SSL_KEY_PASSWORD=hunter2")));

    assertThat(diff.out() + diff.err()).contains("zk-data:/data").doesNotContain("hunter2");
  }

  @Test
  void editsThatWouldCauseAnotherErrorAreLeftOut() {
    Io.write(
        folder.resolve("compose.yaml"),
        compose(
            ZOOKEEPER.replace("zk:", "zk: &zk"),
            "  zk2: {<<: *zk}\n",
            broker(volumes("./k:" + DATA), "KAFKA_ZOOKEEPER_CONNECT=zk:2181,zk2:2181")));
    Run diff = Doctor.run(folder, "lint", "--diff");

    assertThat(diff.out()).isEmpty();
    assertThat(diff.err()).contains("Not in the patch");
  }

  @Test
  void manyBrokersGetOnePatch() {
    Stream<String> brokers =
        IntStream.range(2, 100)
            .mapToObj(
                id ->
                    broker("", "KAFKA_BROKER_ID=" + id)
                        .replace("  kafka:", "  k" + id + ":")
                        .replace("//kafka", "//k" + id));

    assertThat(
            patch("compose.yaml", STACK + brokers.collect(joining()))
                .out()
                .lines()
                .filter("+volumes:"::equals))
        .hasSize(1);
  }

  @Test
  void aSoleNodeNeedsNoServiceToReachItsOwnController() {
    String manifest =
        Io.read(
            Path.of("src/test/resources/deployments/headless-service-waits-for-ready/relay.yaml"));

    assertThat(
            patch(
                    "app.yaml",
                    manifest.replace("  clusterIP: None\n", "").replace("port: 9093", "port: 9999"))
                .out())
        .contains("4@localhost:9093")
        .doesNotContain("publishNotReadyAddresses");
  }

  private Run diff(String text) {
    Io.write(folder.resolve("compose.yaml"), text);
    return Doctor.run(folder, "lint", "--diff");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR=3",
        "KAFKA_CFG_MIN_INSYNC_REPLICAS=1",
        "KAFKA_CFG_UNCLEAN_LEADER_ELECTION_ENABLE=true"
      })
  void noGuaranteeIsEverPatched(String variable) {
    Run diff = diff(compose(ZOOKEEPER, broker("", variable)));

    assertThat(diff.out()).isEmpty();
    assertThat(diff.err()).contains("Not in the patch");
    assertThat(Doctor.json(folder, "lint").json().findValues("edit")).allMatch(JsonNode::isNull);
  }

  @Test
  void aBrokerIsNotMovedOntoAHostFolderThatItMayNotOwn() {
    Run diff =
        diff(
            compose(
                service(
                    "k1",
                    Stacks.APACHE,
                    volumes("/srv/k:" + DATA),
                    Stacks.kraft("k1", 1, "1@k1:9093"))));

    assertThat(diff.out()).isEmpty();
    assertThat(Doctor.run(folder, "lint").out())
        .containsSubsequence("--entrypoint=chown k1 1000 " + DATA, "KAFKA_LOG_DIRS");
  }

  @Test
  void oneFixMendsEveryVoterOfEveryNode() {
    String voters = "1@k1:9093,2@hub:9093,3@k3:9099";
    patch(
        "compose.yaml",
        compose(
            Stacks.node(1, voters, ""), Stacks.node(2, voters, ""), Stacks.node(3, voters, "")));

    assertThat(
            Io.read(folder.resolve("compose.yaml"))
                .lines()
                .filter(line -> line.endsWith("=1@k1:9093,2@k2:9093,3@k3:9093")))
        .hasSize(3);
  }

  @Test
  void aFailedFixDoesNotCostAnotherProjectItsPatch() {
    Io.write(folder.resolve("good/compose.yaml"), STACK);
    Run diff =
        diff(
            compose(
                ZOOKEEPER.replace("zk:", "zk: &zk"),
                "  zk2: {<<: *zk}\n",
                broker(volumes("./k:" + DATA), "KAFKA_ZOOKEEPER_CONNECT=zk:2181,zk2:2181")));

    assertThat(diff.out()).contains("+++ b/good/compose.yaml").doesNotContain("+++ b/compose.yaml");
    assertThat(Doctor.json(folder, "lint", "compose.yaml").json().findValues("edit"))
        .allMatch(JsonNode::isNull);
  }

  @Test
  void aVolumeThatWouldBeRootsIsLeftToAPerson() {
    Run diff =
        diff(
            compose(
                Stacks.node(
                    1, "1@k1:9093", volumes("/k:" + DATA), "KAFKA_METADATA_LOG_DIR=/tmp/meta")));

    assertThat(diff.out()).isEmpty();
    assertThat(Doctor.run(folder, "lint").out()).contains("--entrypoint=chown k1 1000 /tmp/meta");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "KAFKA_CFG_LOG_DIRS=" + DATA + "/logs",
        "KAFKA_CFG_METADATA_LOG_DIR=" + DATA + "/meta"
      })
  void aValueThatARunningNodeIgnoresIsNotPutIntoEffect(String variable) {
    Run diff = diff(compose(Stacks.node(1, "1@k1:9093", volumes("/k:" + DATA), variable)));

    assertThat(diff.out()).isEmpty();
    assertThat(diff.err()).contains("config-misread");
  }

  @Test
  void aToolOnAWithdrawnImageIsMovedWithTheServers() {
    String tool =
        service("topics", "bitnami/kafka:3.4", "command: kafka-topics.sh --list", List.of());

    String cache = service("cache", "bitnami/redis:7.4", "", List.of());
    assertThat(diff(compose(ZOOKEEPER, broker(""), cache)).out()).isEmpty();

    Run diff =
        diff(
            compose(
                service("zk", "bitnami/zookeeper:3.9", "", List.of()), broker(""), tool, cache));

    assertThat(diff.out())
        .contains(
            "bitnamilegacy/zookeeper:3.9", "bitnamilegacy/kafka:3.4", "bitnamilegacy/redis:7.4");
  }

  @Test
  void anImageWithNoReleaseInItsTagIsNotSwapped() {
    Run diff = diff(compose(service("zk", "bitnami/zookeeper", "", List.of()), broker("")));

    assertThat(diff.out()).isEmpty();
    assertThat(diff.err()).contains("image-withdrawn");
  }

  @Test
  void anIdUnderAnotherImagesNameIsRenamedWhereNothingIsStored() {
    assertThat(
            patch(
                    "compose.yaml",
                    compose(Stacks.node(1, "1@k1:9093", ""))
                        .replace("CLUSTER_ID", "KAFKA_CLUSTER_ID"))
                .out()
                .lines()
                .filter(line -> line.startsWith("+ ")))
        .containsExactly("+      - CLUSTER_ID=" + Stacks.ID);
  }

  @Test
  void aMalformedIdIsNotPutIntoEffect() {
    Run diff =
        diff(
            compose(service("k1", Stacks.APACHE, "", Stacks.kraft("k1", 1, "1@k1:9093")))
                .replace("CLUSTER_ID=" + Stacks.ID, "KAFKA_KRAFT_CLUSTER_ID=my-cluster"));

    assertThat(diff.out()).isEmpty();
    assertThat(Doctor.run(folder, "lint").out()).contains("Its value is no cluster ID");
  }

  @Test
  void zooKeepersThatAreNoEnsembleGetNoVolumes() {
    Run diff =
        diff(
            compose(
                ZOOKEEPER,
                ZOOKEEPER.replace("zk:", "zk2:"),
                broker(volumes("./k:" + DATA), "KAFKA_ZOOKEEPER_CONNECT=zk:2181,zk2:2181")));

    assertThat(diff.out()).isEmpty();
    assertThat(Doctor.run(folder, "lint").out()).contains("First leave one ZooKeeper");
  }

  @Test
  void aClaimThatAnotherWorkloadMountsIsLeftToAPerson() {
    String pod =
        """
        kind: Pod
        metadata: {name: %s}
        spec:
          containers:
            - image: %s
              volumeMounts:
                - name: all
                  mountPath: %s
          volumes:
            - {name: all, persistentVolumeClaim: {claimName: all}}
        """;
    Io.write(
        folder.resolve("zk.yaml"),
        pod.formatted("zk", "bitnamilegacy/zookeeper:3.9", "/var/lib/zookeeper"));
    assertThat(Doctor.run(folder, "lint", "--diff").out()).contains("fsGroup");

    Io.write(folder.resolve("db.yaml"), pod.formatted("db", "postgres", "/var/lib/postgresql"));
    assertThat(Doctor.run(folder, "lint", "--diff").out()).isEmpty();
    assertThat(Doctor.run(folder, "lint").out()).contains("has another use too");
  }

  @Test
  void aClaimThatIsMountedInVainIsMovedAndOneThatNothingUsesIsLeftToAPerson() {
    String manifest =
        Io.read(
            Path.of("src/test/resources/deployments/rolling-deployment-on-one-claim/moor.yaml"));

    assertThat(
            patch("app.yaml", manifest.replace("mountPath: " + DATA, "mountPath: /bitnami/kafka"))
                .out())
        .contains("+              mountPath: " + DATA)
        .doesNotContain("storage:");

    Io.write(
        folder.resolve("app.yaml"),
        manifest.substring(0, manifest.indexOf("          volumeMounts:")));
    assertThat(Doctor.run(folder, "lint", "--diff").out()).isEmpty();
    assertThat(Doctor.run(folder, "lint").out()).contains("Mount the unused claim");
  }
}
