package dev.kafkaiddoctor.recover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kafkaiddoctor.kafka.MetadataVersion;
import dev.kafkaiddoctor.lab.Doctor;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.JsonReport;
import dev.kafkaiddoctor.lab.KafkaNode;
import dev.kafkaiddoctor.lab.KafkaRelease;
import dev.kafkaiddoctor.lab.Lab;
import dev.kafkaiddoctor.lab.Ports;
import dev.kafkaiddoctor.lab.Run;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.source.read.kraft.MetadataLogFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The command on files, with Kafka's formatter and no server. */
class RecoverCommandIT {
  private final Lab lab = new Lab();
  private final StrandedDisks disks = new StrandedDisks(lab.folder());
  private final String apply = "--apply=" + disks.plan;
  private final String undo = "--undo=" + disks.plan;

  @AfterEach
  void removeTheLab() {
    lab.close();
  }

  private void assertRefused(String cause, String... arguments) {
    Map<String, String> before = disks.snapshot();
    JsonReport report =
        disks
            .recover(
                Stream.concat(Stream.of(arguments), Stream.of("--format=json"))
                    .toArray(String[]::new))
            .report();

    assertThat(report.assertFirstError("recovery-refused").get("cause").asText()).isEqualTo(cause);
    assertThat(disks.snapshot()).isEqualTo(before);
  }

  private String collect(int node, String... options) {
    Path record = Io.mkdirs(lab.folder().resolve("records")).resolve(node + ".json");
    List<String> arguments =
        new ArrayList<>(List.of("collect", disks.config(node).toString(), "--output=" + record));
    arguments.addAll(List.of(options));
    Doctor.run(
            lab.folder(), StrandedDisks.variables(), new byte[0], arguments.toArray(String[]::new))
        .succeeded();
    return record.toString();
  }

  @Test
  void planningChangesNothingAndItsPageSaysAll() {
    Map<Path, String> before = Io.contents(disks.disks);

    disks.makePlan();

    assertThat(Io.contents(disks.disks)).isEqualTo(before);
    assertThat(Io.read(disks.plan.resolve("plan.txt")).replaceAll("\\s+", " "))
        .contains(
            "Route REBUILD",
            "What does not come back",
            "SCRAM",
            "node 2 ends at 4",
            "--revive=TOPIC")
        .containsPattern("orders-0 \\d+ B 9 1 ")
        .containsSubsequence(
            "Node 1",
            "Stop",
            "Node 3",
            "Stop",
            "--apply=",
            "Node 3",
            "Start",
            "Node 1",
            "Start",
            "--verify=")
        .contains("would remove up to 18 records today")
        .doesNotContain("--delete-config=retention.ms");
  }

  @Test
  void planningNeverRemovesTheOnlyBackup() {
    String sample = Io.read(Path.of("src/test/resources/released/kraft-1.backup"));
    disks.makePlan();
    Path backup = Io.write(disks.plan.resolve("backup"), sample);
    String[] again = {disks.config(1).toString(), "--output=" + disks.plan, "--backup=" + backup};

    assertThat(disks.recover(again[0], again[1]).err()).contains("would replace " + backup);
    Path plan = disks.plan.resolve("plan.json");
    Io.write(plan, Io.read(plan).replaceFirst("(\"fromBackup\" ?: ?)false", "$1true"));
    assertThat(disks.recover(again).err()).contains("would replace " + backup);
    assertThat(Io.read(backup)).isEqualTo(sample);
    disks.makePlan();
    assertThat(backup).as("an earlier plan's copy").doesNotExist();
  }

  @Test
  void anApplyRefusesWhatThePlanDidNotSee() throws IOException {
    disks.makePlan();
    Path grown = disks.partition(2, "orders-2", 1);
    assertRefused("disk-changed", apply);
    Io.delete(grown);

    Io.write(
        disks.data(3).resolve("meta.properties"),
        "version=1\nnode.id=3\ncluster.id=" + Lab.OTHER_ID);
    assertRefused("authority-changed", apply);
    Io.delete(disks.data(3));

    try (FileChannel file =
            FileChannel.open(
                Io.write(disks.data(2).resolve(".lock"), ""), StandardOpenOption.WRITE);
        FileLock lock = file.lock()) {
      assertThat(
              Doctor.launch(lab.folder(), "recover", apply, "--format=json")
                  .report()
                  .assertFirstError("recovery-refused")
                  .get("cause")
                  .asText())
          .isEqualTo("node-running");
      assertThat(lock.isValid()).isTrue();
    }
    disks.recover(apply, "--dry-run").succeeded();
    assertThat(disks.data(3)).doesNotExist();
  }

  @Test
  void hostsApplyTheirOwnPartsOfAPlanFromRecords() {
    disks.withABrokersCopyOfTheLog();
    Io.run(
        () ->
            Files.setPosixFilePermissions(
                disks.data(2).resolve("meta.properties"),
                PosixFilePermissions.fromString("rw-r-----")));
    IntStream.rangeClosed(1, 3).forEach(this::collect);
    disks.recover("records", "--output=" + disks.plan).succeeded();
    Path copy = lab.folder().resolve("copy");
    Io.copy(disks.plan, copy);

    assertRefused("donor-log-missing", apply, "--node=3");
    disks.recover(apply, "--node=1").succeeded();
    assertRefused("other-journal", "--apply=" + copy, "--node=1");
    disks.recover(apply, "--node=2,3").succeeded();

    assertThat(disks.data(3).resolve("__cluster_metadata-0")).isNotEmptyDirectory();
    assertThat(
            Io.get(
                () ->
                    Files.getPosixFilePermissions(
                        disks.data(2).resolve("orders-1/partition.metadata"))))
        .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
    Map<String, String> applied = disks.snapshot();
    disks.recover(apply).succeeded();
    assertThat(disks.snapshot()).isEqualTo(applied);
    assertThat(disks.recover("records", "--output=" + disks.plan).exit()).isEqualTo(2);
    Io.write(disks.data(3).resolve("__cluster_metadata-0/quorum-state"), "{}");
    assertRefused("kafka-has-run", undo);
  }

  @Test
  void aRebuiltLogHasTheMetadataVersionThatABrokerWasFormattedWith() {
    KafkaNode broker =
        lab.node(KafkaRelease.V3_9, 1)
            .withRoles("broker")
            .set("controller.quorum.voters", "3@" + Ports.address());
    broker.format(Lab.OUR_ID, "--release-version=3.6");
    Io.move(
        broker.dataDir().resolve("bootstrap.checkpoint"),
        disks.data(1).resolve("bootstrap.checkpoint"));

    disks.makePlan();
    disks.recover(apply).succeeded();

    ClusterMetadata log =
        MetadataLogFiles.read(disks.data(3).resolve("__cluster_metadata-0"), "")
            .ifSeen()
            .orElseThrow();
    assertThat(MetadataVersion.nameOf(log.history().orElseThrow().metadataVersion()))
        .contains("3.6-IV2");
    assertThat(log.topics()).containsOnlyKeys("orders");
  }

  @Test
  void aStrayIsNotCutAtTheStartOffsetOfItsSuccessor() {
    disks.partition(1, "orders-0", 7);
    Path starts =
        Io.write(disks.data(1).resolve("log-start-offset-checkpoint"), "0\n1\norders 0 5\n");
    Io.move(
        disks.data(2).resolve("orders-0"),
        disks.data(2).resolve("orders-0.0123456789abcdef-stray"));
    String[] inputs = {
      disks.config(1).toString(), disks.config(2).toString(), disks.config(3).toString()
    };
    assertRefused("two-histories", inputs[0], inputs[1], inputs[2], "--output=" + disks.plan);

    disks
        .recover(
            inputs[0], inputs[1], inputs[2], "--output=" + disks.plan, "--accept-loss=new-writes")
        .succeeded();
    disks.recover(apply).succeeded();

    assertThat(starts).doesNotExist();
    assertThat(new PlanFolder(disks.plan).read().topics().get(0).partitions().get(0).endOffset())
        .isEqualTo(9);
  }

  @Test
  void aRecordOfFormatOneIsToldWhatItLacks() {
    Run run =
        disks.recover(collect(1, "--summary"), collect(2), collect(3), "--output=" + disks.plan);

    assertThat(run.exit()).isEqualTo(3);
    assertThat(run.out().replaceAll("\\s+", " ")).contains("format 1", "collect");
    assertThat(disks.plan).doesNotExist();
  }

  @Test
  void aRefusalLeavesNoOlderPlanBehind() {
    disks.makePlan();

    assertRefused("node-not-given", disks.config(1).toString(), "--output=" + disks.plan);

    assertThat(disks.recover(apply).exit()).isEqualTo(2);
  }

  @Test
  void wrongUsageAndDamagedPlansAreNamed() {
    assertThat(disks.recover().err()).contains("--output=DIR");
    assertThat(disks.recover(apply, "--merge").err()).contains("belong to making a plan");
    disks.makePlan();
    assertThat(disks.recover(apply, "--node=7").err()).contains("1, 2 and 3");
    Path file = disks.plan.resolve("plan.json");
    String whole = Io.read(file);
    Io.write(file, whole.replace("\"formatVersion\" : 2", "\"formatVersion\" : 3"));
    assertThat(disks.recover(apply).err()).contains("has format 3");
    Io.write(file, whole.substring(0, whole.length() / 2));
    assertThat(disks.recover(apply).err()).contains("damaged");
  }

  @Test
  void aClusterThatIsDownCannotBeVerified() {
    disks.makePlan();

    assertThat(disks.recover("--verify=" + disks.plan, "--timeout=1s").exit()).isEqualTo(3);
  }
}
