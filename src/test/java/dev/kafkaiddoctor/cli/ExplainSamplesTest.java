package dev.kafkaiddoctor.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.kafkaiddoctor.explain.KnownMessages;
import dev.kafkaiddoctor.explain.LogMessage;
import dev.kafkaiddoctor.explain.read.LogReader;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.JsonReport;
import dev.kafkaiddoctor.source.SmallFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each known message, in a line as its program writes it. */
class ExplainSamplesTest {
  /** By message: the exit status, the code and the cause. */
  private static final Map<String, String> EXPECTED =
      """
      zookeeper-id-differs 1 cluster-id-mismatch undetermined
      quorum-rejects-id 1 cluster-id-mismatch undetermined
      zookeeper-id-garbled 1 cluster-id-invalid znode
      directories-differ 1 log-dirs-disagree
      broker-id-differs 1 node-id-mismatch
      node-id-missing 1 node-id-invalid
      node-id-taken 1 node-id-duplicate
      directory-id-registered 1 directory-id-duplicate another-broker
      voter-key-rejected 1 voter-directory-lost
      already-formatted 0 storage-already-formatted
      meta-incomplete 1 meta-properties-invalid
      bootstrap-empty 1 meta-properties-invalid
      bootstrap-unreadable 1 metadata-log-corrupt
      zookeeper-storage-in-kraft 1 storage-mode-mismatch zookeeper-storage
      lock-held 1 log-dir-locked
      not-a-partition 1 foreign-directory not-a-partition
      partition-twice 1 partition-duplicate
      topic-id-garbled 1 topic-id-invalid
      file-in-use 1 log-dir-failed file-in-use
      disk-full 1 log-dir-failed disk-full
      too-many-files 1 log-dir-failed open-files
      read-only 1 log-dir-inaccessible
      meta-denied 1 log-dir-inaccessible
      directory-unusable 1 log-dir-inaccessible
      checkpoint-garbled 1 log-dir-failed checkpoint-damaged
      directory-failed 1 log-dir-failed
      stray-kept 0 partitions-at-risk
      topic-id-differs 1 partitions-at-risk
      voters-changed 1 quorum-config-invalid voters-changed
      quorum-state-unreadable 1 quorum-state-invalid
      release-too-old 1 metadata-version-unsupported
      quorum-went-back 1 partitions-at-risk quorum-forgot
      metadata-log-garbled 1 metadata-log-corrupt
      authorizer-not-ready 1 quorum-leaderless authorizer-blocks-election
      registration-timed-out 3 quorum-unreachable
      no-leader 0 quorum-leaderless
      peer-silent 0 advertised-address-unreachable
      too-few-brokers 0 too-few-brokers
      zookeeper-silent 3 zookeeper-unreachable
      zookeeper-name-unknown 3 zookeeper-unreachable name-lookup
      zookeeper-session-lost 3 zookeeper-unreachable
      zookeeper-retry 3 zookeeper-unreachable
      zookeeper-access-wrong 1 zookeeper-config-invalid
      zookeeper-lost-cluster-id 1 cluster-id-invalid znode
      zookeeper-came-back-empty 1 partitions-at-risk zookeeper-forgot
      zookeeper-went-back 0 partitions-at-risk zookeeper-forgot
      zookeeper-has-no-snapshot 1 zookeeper-failed zookeeper-snapshots-lost
      zookeeper-data-garbled 1 zookeeper-failed unreadable
      zookeeper-denied 1 zookeeper-failed denied
      zookeeper-misconfigured 1 zookeeper-failed settings-conflict
      zookeeper-port-taken 1 zookeeper-failed port-taken
      zookeeper-peer-silent 0 zookeeper-unreachable
      log-dirs-wrong 1 log-dirs-invalid
      mode-missing 1 zookeeper-config-invalid no-mode
      migration-misconfigured 1 migration-config-invalid
      registration-out-of-phase 1 migration-phase
      format-in-zookeeper-mode 1 zookeeper-config-invalid
      nothing-advertised 1 listener-config-invalid
      endpoint-taken 1 listener-config-invalid endpoint-taken
      service-link-in-setting 1 config-misread service-links
      port-taken 1 listener-config-invalid port-taken
      binds-foreign-address 1 listener-config-invalid binds-foreign-address
      bind-failed 1 listener-config-invalid
      listeners-wrong 1 listener-config-invalid
      jaas-entry-missing 1 security-config-invalid missing
      jaas-garbled 1 security-config-invalid malformed
      listener-list-wrong 1 listener-config-invalid
      control-plane-in-kraft 1 zookeeper-setting-in-kraft
      principal-rule-garbled 1 security-config-invalid malformed
      key-locked 1 security-config-invalid unreadable
      store-unreadable 1 security-config-invalid unreadable
      format-id-not-a-uuid 1 cluster-id-invalid declared
      format-id-not-taken 1 cluster-id-invalid declared
      format-id-missing 1 cluster-id-unpinned
      format-needs-quorum-flag 1 quorum-config-invalid
      service-link-injected 1 config-misread service-links
      variable-retired 1 listener-config-invalid entry-script
      variable-missing 1 config-misread
      script-denied 1 log-dir-inaccessible
      script-lacks-security 1 security-config-invalid entry-script
      out-of-memory 1 jvm-failed out-of-memory
      java-unfit 1 jvm-failed installation
      tls-to-plaintext-listener 0 security-protocol-mismatch tls-not-offered
      tls-read-as-size 1 security-protocol-mismatch tls-expected
      http-to-broker 0 security-protocol-mismatch http
      broker-answers-http 1 not-a-broker http
      not-kafka 0 security-protocol-mismatch
      plaintext-to-sasl-listener 0 security-protocol-mismatch sasl-expected
      plaintext-to-tls-listener 0 security-protocol-mismatch
      sasl-to-plain-listener 1 security-protocol-mismatch sasl-not-offered
      closed-at-first-request 1 security-protocol-mismatch
      client-on-controller-listener 1 not-a-broker controller
      voter-on-broker-listener 1 quorum-config-invalid voter-misaddressed
      listener-not-everywhere 0 listener-config-invalid
      client-refused 0 authentication-failed
      certificate-refused 1 certificate-invalid
      handshake-failed 1 authentication-failed
      bootstrap-silent 1 broker-unreachable
      advertised-silent 1 advertised-address-unreachable
      bootstrap-disconnected 1 broker-unreachable
      bootstrap-malformed 1 broker-unreachable name-lookup
      clusters-differ 1 bootstrap-clusters-differ
      address-silent 1 broker-unreachable
      client-gave-up 1 broker-unreachable
      access-denied 1 log-dir-inaccessible
      setting-refused 1 setting-invalid
      classic-protocol-disabled 1 setting-invalid
      config-missing 1 setting-invalid
      partition-offline 0 partitions-under-replicated
      shell-denied 1 log-dir-inaccessible
      client-disconnected 1 broker-unreachable connection-closed
      jmx-port-taken 1 jvm-failed port-taken
      leader-unknown 0 partitions-under-replicated
      replicas-too-few 0 partitions-under-replicated
      topic-needs-more-brokers 0 too-few-brokers
      out-of-memory-kill 1 node-killed out-of-memory
      killed 1 node-killed
      told-to-stop 1 node-killed timeout
      interrupted 1 node-killed
      store-password-wrong 1 security-config-invalid unreadable
      store-settings-unpaired 1 security-config-invalid unreadable
      start-timed-out 1 node-killed timeout
      restarted 1 node-killed timeout
      voter-at-wildcard 1 quorum-config-invalid voter-at-wildcard
      roles-wrong 1 quorum-config-invalid unknown-role
      migration-waits 3 migration-phase broker-left-behind
      not-the-controller 3 quorum-leaderless
      client-dropped 3 broker-unreachable connection-closed
      version-refused 1 broker-too-old
      bitnami-image-withdrawn 1 launch-failed image-missing
      image-missing 1 launch-failed image-missing
      image-of-another-maker 1 launch-failed entry-script
      published-port-taken 1 launch-failed port-taken
      jvm-crashed 1 jvm-failed crashed
      denied 1 log-dir-inaccessible
      name-unknown 1 broker-unreachable name-lookup
      own-name-unknown 1 listener-config-invalid name-lookup
      class-missing 1 class-missing
      classes-mismatched 1 class-missing mixed-releases
      native-code-unusable 1 jvm-failed installation
      segment-garbled 1 log-dir-failed unreadable
      disk-faulty 1 log-dir-failed
      port-in-use 1 jvm-failed port-taken
      login-failed 1 security-config-invalid
      tls-unusable 1 security-config-invalid unreadable
      file-missing 1 file-missing
      setting-named 1 setting-invalid
      number-garbled 1 setting-invalid
      refused 1 broker-unreachable
      script-failed 1 launch-failed entry-script
      """
          .lines()
          .map(row -> row.split(" ", 2))
          .collect(toMap(row -> row[0], row -> row[1]));

  record Sample(String message, String log) {}

  static Stream<Sample> samples() {
    return Stream.of(
            Io.get(() -> Files.readString(Path.of("src/test/resources/explain/samples.txt")))
                .split("\n+== "))
        .skip(1)
        .map(block -> List.of(block.split("\n(?!\\+)")))
        .flatMap(
            block ->
                block.stream()
                    .skip(1)
                    .map(lines -> new Sample(block.get(0), lines.replace("\n+", "\n") + "\n")));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aSampleGetsItsCodeAndNoOther(Sample sample) {
    JsonReport report = Logs.explain(sample.log());

    assertThat(report.findings()).as("%s", report).hasSize(1);
    JsonNode finding = report.findings().get(0);
    assertThat(
            (report.exit() + " " + report.codes().get(0) + " " + finding.get("cause").asText(""))
                .strip())
        .as("%s", report)
        .isEqualTo(EXPECTED.get(sample.message()));
    assertThat(report.json().get("unchecked").toString())
        .doesNotContain("not one that the doctor knows");
    assertThat(finding.get("fixes").findValues("argv").toString())
        .as("a command runs as printed")
        .doesNotContainPattern("\"[A-Z_]{4,}\"|=\"|[{<]");
  }

  @Test
  void everyMessageHasASampleOrARecording() {
    Set<String> seen = new HashSet<>(EXPECTED.keySet());
    assertThat(samples().map(Sample::message)).containsAll(seen);
    SmallFile.entries(Logs.FOLDER).stream()
        .flatMap(file -> LogReader.tail(file).ifSeen().orElseThrow().services().stream())
        .flatMap(service -> service.incidents().stream())
        .forEach(incident -> seen.add(incident.message().name()));

    assertThat(
            KnownMessages.all().stream()
                .filter(
                    message -> message.role().isTrouble() || message.role() == LogMessage.Role.ROOT)
                .filter(message -> !message.wordings().isEmpty())
                .map(LogMessage::name))
        .isSubsetOf(seen);
  }
}
