package dev.kafkaiddoctor.lint;

import static dev.kafkaiddoctor.lint.Stacks.APACHE;
import static dev.kafkaiddoctor.lint.Stacks.CONFLUENT;
import static dev.kafkaiddoctor.lint.Stacks.DATA;
import static dev.kafkaiddoctor.lint.Stacks.ID;
import static dev.kafkaiddoctor.lint.Stacks.assertFinds;
import static dev.kafkaiddoctor.lint.Stacks.broker;
import static dev.kafkaiddoctor.lint.Stacks.compose;
import static dev.kafkaiddoctor.lint.Stacks.found;
import static dev.kafkaiddoctor.lint.Stacks.kraft;
import static dev.kafkaiddoctor.lint.Stacks.lint;
import static dev.kafkaiddoctor.lint.Stacks.node;
import static dev.kafkaiddoctor.lint.Stacks.service;
import static dev.kafkaiddoctor.lint.Stacks.volumes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kafkaiddoctor.lab.Doctor;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.JsonReport;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ClusterTest {
  private static final String TWO = "1@k1:9093,2@k2:9093";
  private static final String ONE = "1@k1:9093";
  private static final String RESPELLED = "CLUSTER_ID=q1Sh-9_ISia_zwGINzRvyR";

  @TempDir Path folder;

  private static String bitnami(int id, String voters, String fields, String... more) {
    List<String> variables =
        kraft("k" + id, id, voters).stream()
            .skip(1)
            .map(line -> line.replace("KAFKA_", "KAFKA_CFG_"))
            .toList();
    return service(
        "k" + id,
        "bitnamilegacy/kafka:3.7",
        fields,
        Stream.concat(variables.stream(), Stream.of(more)).toList());
  }

  static Stream<Arguments> faults() {
    String loopback = "1@localhost:9093,2@localhost:9094";
    String oneAstray = "1@k1:19093,2@k2:9093,3@k3:9093";
    return Stream.of(
        Arguments.of(
            "cluster-id-mismatch/declared-ids-differ",
            compose(node(1, TWO, ""), node(2, TWO, "", "CLUSTER_ID=8dPn3kTzRbe6m0VhJ2wLxA"))),
        Arguments.of(
            "cluster-id-spelling/declared-ids-differ",
            compose(
                node(1, TWO, "", RESPELLED),
                service("k2", APACHE, "", kraft("k2", 2, TWO, RESPELLED)))),
        Arguments.of("cluster-id-unpinned", compose(bitnami(1, TWO, ""), bitnami(2, TWO, ""))),
        Arguments.of(
            "cluster-id-unpinned",
            compose(bitnami(1, ONE, volumes("k:/data"), "KAFKA_CFG_LOG_DIRS=/data"))),
        Arguments.of("cluster-id-unpinned", compose(node(1, ONE, "", "CLUSTER_ID="))),
        Arguments.of(
            "config-misread/blank-in-name",
            compose(bitnami(1, ONE, "", "KAFKA_KRAFT_CLUSTER_ID = " + ID))),
        Arguments.of(
            "config-misread/other-images-name?", compose(bitnami(1, ONE, "", "CLUSTER_ID=" + ID))),
        Arguments.of(
            "node-id-duplicate/declared-twice",
            compose(node(1, TWO, ""), node(2, TWO, "", "KAFKA_NODE_ID=1"))),
        Arguments.of(
            "node-id-duplicate/replicas-share-id", compose(node(1, ONE, "deploy: {replicas: 2}"))),
        Arguments.of(
            "volume-shared",
            compose(node(1, TWO, volumes("./k:" + DATA)), node(2, TWO, volumes("./k/:" + DATA)))),
        Arguments.of(
            "listener-config-invalid/endpoint-duplicate",
            compose(
                node(1, TWO, ""),
                node(2, TWO, "", "KAFKA_ADVERTISED_LISTENERS=PLAINTEXT://k1:9092"))),
        Arguments.of(
            "listener-config-invalid/inter-broker-on-loopback?",
            compose(
                node(1, TWO, ""),
                node(2, TWO, "", "KAFKA_ADVERTISED_LISTENERS=PLAINTEXT://localhost:9092"))),
        Arguments.of(
            "listener-config-invalid/entry-script", compose(node(1, ONE, "", "KAFKA_PORT=9092"))),
        Arguments.of(
            "quorum-config-invalid/voter-lists-differ",
            compose(node(1, ONE, ""), node(2, TWO, ""))),
        Arguments.of(
            "quorum-config-invalid/voter-on-loopback",
            compose(node(1, loopback, ""), node(2, loopback, ""))),
        Arguments.of(
            "quorum-config-invalid/voter-misaddressed",
            compose(node(1, "1@k2:9093,2@k1:9093", ""), node(2, TWO, ""))),
        Arguments.of(
            "quorum-config-invalid/voter-misaddressed?",
            compose(node(1, oneAstray, ""), node(2, oneAstray, ""), node(3, oneAstray, ""))),
        Arguments.of(
            "quorum-config-invalid/entry-script",
            compose(service("k", APACHE, "", List.of("KAFKA_NUM_PARTITIONS=3")))),
        Arguments.of(
            "zookeeper-config-invalid/zookeeper-on-loopback",
            compose(
                service("zk", "zookeeper", "", List.of()),
                broker("", "KAFKA_ZOOKEEPER_CONNECT=localhost:2181"))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void eachFaultIsFoundAtALine(String expected, String stack) {
    JsonReport report = lint(folder, stack);

    assertThat(found(report)).as("%s", report).contains(expected);
    assertThat(report.findings()).allMatch(finding -> finding.at("/location/line").asInt() > 0);
  }

  @Test
  void aBrokerThatIsItsOwnVoterHasNoPeersToDisagreeWith() {
    JsonReport report =
        lint(folder, compose(bitnami(1, ONE, "", "KAFKA_CFG_PROCESS_ROLES=broker")));

    assertThat(found(report))
        .contains("quorum-config-invalid/voter-misaddressed")
        .doesNotContain("cluster-id-unpinned");
  }

  @Test
  void aVoterAtTheWrongPortIsReportedOnce() {
    String voters = "1@k1:19093,2@k2:9093,3@k3:9093";

    assertFinds(
        lint(folder, compose(node(1, voters, ""), node(2, voters, ""), node(3, voters, ""))),
        "quorum-config-invalid/voter-misaddressed?");
  }

  static Stream<String> legitimate() {
    return Stream.of(
        compose(node(1, TWO, ""), node(2, TWO, "")),
        compose(
            node(1, "1@localhost:9093", ""),
            service(
                "other",
                CONFLUENT,
                "",
                kraft("other", 1, "1@localhost:9093", "CLUSTER_ID=8dPn3kTzRbe6m0VhJ2wLxA"))),
        compose(bitnami(1, ONE, volumes("k:/bitnami"))),
        compose(
            node(1, TWO, volumes("k:" + DATA), "KAFKA_LOG_DIRS=" + DATA + "/1"),
            node(2, TWO, volumes("k:" + DATA), "KAFKA_LOG_DIRS=" + DATA + "/2")),
        compose(
            node(1, ONE, "profiles: [old]"),
            service("next", CONFLUENT, "profiles: [new]\nhostname: k1", kraft("k1", 1, ONE))),
        compose(
            service("zk", "zookeeper", "", List.of()),
            broker(""),
            broker("", "KAFKA_ZOOKEEPER_CONNECT=zk:2181/other")
                .replace("  kafka:", "  second:")
                .replace("//kafka", "//second")),
        compose(node(1, "1@10.0.0.1:9093,2@10.0.0.1:9094", "")));
  }

  @ParameterizedTest
  @MethodSource("legitimate")
  void aLegitimateStackGetsNoFinding(String stack) {
    assertFinds(lint(folder, stack));
  }

  @Test
  void theConfigRulesOfDiagnoseApply() {
    lint(folder, compose(broker("")).replace("7.6.1", "8.0.0"))
        .assertFirstError("zookeeper-removed");
    assertThat(
            lint(
                    folder,
                    compose(service("k", APACHE, volumes("k:/tmp/kraft-combined-logs"), List.of())))
                .codes())
        .contains("cluster-id-well-known");
  }

  @Test
  void oneFileWithAnEnvFileForEachHostIsOneCluster() {
    List<String> variables =
        kraft("${HOST}", 1, "1@10.0.0.1:9093,2@10.0.0.2:9093", "KAFKA_NODE_ID=${NODE}");
    Io.write(
        folder.resolve("c.yml"),
        compose(
            service("kafka", CONFLUENT, "ports: ['9092:9092', '${PORT:-9093}:9093']", variables)));
    Io.write(folder.resolve("1.env"), "NODE=1\nHOST=10.0.0.1\n");

    assertFinds(withSecondHost("NODE=2\nHOST=10.0.0.2"));
    assertFinds(withSecondHost("NODE=1\nHOST=10.0.0.2"), "node-id-duplicate/declared-twice");
    assertFinds(
        withSecondHost("NODE=2\nHOST=kafka"), "listener-config-invalid/container-name-advertised");
    assertFinds(
        withSecondHost("NODE=2\nHOST=10.0.0.2\nPORT=19093"),
        "quorum-config-invalid/controller-port-unpublished");
  }

  private JsonReport withSecondHost(String variables) {
    Io.write(folder.resolve("2.env"), variables);
    return Doctor.json(folder, "lint", "c.yml", "--env-file=1.env", "c.yml", "--env-file=2.env");
  }
}
