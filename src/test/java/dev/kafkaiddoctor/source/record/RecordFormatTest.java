package dev.kafkaiddoctor.source.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.kafka.KafkaUuid;
import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.Known;
import dev.kafkaiddoctor.lab.Lab;
import dev.kafkaiddoctor.lab.Scene;
import dev.kafkaiddoctor.model.Bulk;
import dev.kafkaiddoctor.model.Cluster;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.ClusterMetadata.Leadership;
import dev.kafkaiddoctor.model.Intent;
import dev.kafkaiddoctor.model.LogDir;
import dev.kafkaiddoctor.model.LogExtent;
import dev.kafkaiddoctor.model.LogExtent.Checked;
import dev.kafkaiddoctor.model.LogExtent.Epoch;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeRecord;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.model.Replica;
import dev.kafkaiddoctor.rules.ClusterVerdict;
import dev.kafkaiddoctor.rules.Engine;
import dev.kafkaiddoctor.rules.facts.Authority;
import dev.kafkaiddoctor.rules.facts.Disks;
import dev.kafkaiddoctor.source.JsonBinding;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordFormatTest {
  @TempDir Path folder;

  static LongStream seeds() {
    return LongStream.range(0, 30);
  }

  /** Also fails once the model gains something that the format leaves out. */
  @ParameterizedTest
  @MethodSource("seeds")
  void anyStateComesBackAsItWasWritten(long seed) throws IOException {
    NodeRecord.State state = new RandomValues(seed).of(NodeRecord.State.class);

    assertThat(
            JsonBinding.read(JsonBinding.writeOnOneLine(StoredState.of(state)), StoredState.class)
                .read())
        .isEqualTo(state);
  }

  @Test
  void aRecordHasTheReplicasAndNoForeignKeyOfMetaProperties() {
    Scene scene =
        Scene.combined(folder)
            .stamp("data", "version=1", "node.id=1", "cluster.id=" + Lab.OUR_ID, "password=hunter2")
            .partition("data/orders-0");

    scene.run("collect", "--offline", "--output=node.json").succeeded();

    Path file = folder.resolve("node.json");
    Member member = RecordFiles.readOne(file).member(Intent.NONE);
    assertThat(member.storage().replicas())
        .singleElement()
        .satisfies(
            replica -> assertThat(replica.topicId()).isEqualTo(KafkaUuid.parse(Scene.TOPIC_ID)));
    assertThat(Io.read(file)).contains("\"formatVersion\" : 3").doesNotContain("hunter2");
    assertThat(RecordFiles.isRecord(file)).isTrue();
    assertThat(RecordFiles.isRecord(scene.config())).isFalse();
  }

  /** The files are as commit 80a44e5 wrote them. */
  @ParameterizedTest
  @ValueSource(strings = {"kraft", "zookeeper"})
  void aStoredRecordOfFormatTwoOpensWhole(String mode) {
    Member member =
        RecordFiles.readOne(Path.of("src/test/resources/records/format-2-" + mode + ".json"))
            .member(Intent.NONE);
    PartitionName orders = PartitionName.of("orders", 0);
    LogDir dir = member.storage().dirs().get(0);

    assertThat(dir.directories())
        .map(Replica::directory)
        .containsExactly("orders-0", "old-0.1a-stray");
    assertThat(dir.replicas().get(0).extent().ifSeen())
        .contains(
            new LogExtent(
                0,
                10,
                0,
                1,
                -1,
                List.of(new Epoch(0, 0)),
                Checked.LAST_BATCH,
                List.of(),
                -1,
                -1,
                false,
                Bulk.UNKNOWN));
    assertThat(dir.highWatermark(orders)).isEqualTo(9);
    assertThat(Disks.of(member).clusterId()).contains(new ClusterId(Lab.OUR_ID));
    assertThat(member.network().brokers().get(0).metadata()).isPresent();
    ClusterMetadata cluster = Authority.of(member).orElseThrow();
    assertThat(cluster.replicasOf(orders)).containsExactly(1, 2);
    assertThat(cluster.stateOf(orders)).contains(new Leadership(1, 0, List.of(1, 2)));

    assertThat(dir.cleanShutdown()).as("what it lacks was not seen").isEqualTo(Observed.notAsked());
    assertThat(cluster.brokerConfigs()).isEqualTo(Observed.notAsked());
    assertThat(ClusterVerdict.of(Engine.examine(Cluster.of(List.of(member)))).start().safe())
        .isNotEqualTo(Optional.of(true));
  }

  @Test
  void aLargeClustersTopicsArePackedAndComeBackWhole() throws IOException {
    Known known = new Known().live(1, 2);
    for (int topic = 0; topic <= 1000; topic++) {
      known.partition("topic" + topic + "-0", 1, 2);
    }
    known.state("topic7-0", new Leadership(-1, 4, List.of(), List.of(2), List.of(1), List.of(2)));
    ClusterMetadata metadata = known.asLog("the log", Set.of(9));

    String json = JsonBinding.writeOnOneLine(StoredMetadata.of(metadata));

    assertThat(json).contains("\"topics\":{}", "\"packed\":");
    assertThat(JsonBinding.read(json, StoredMetadata.class).read()).isEqualTo(metadata);
    ClusterMetadata earlier = StoredMetadata.of(metadata).read();
    ClusterMetadata later =
        StoredMetadata.of(known.state("topic8-0", 2, 2).asLog("the log", Set.of(9))).read();
    assertThat(later.topics().get("topic8")).isNotEqualTo(earlier.topics().get("topic8"));
    assertThat(later.topics().get("topic7")).isSameAs(earlier.topics().get("topic7"));
    StoredMetadata damaged =
        JsonBinding.read(json.replace("\"packed\":\"", "\"packed\":\"AAAA"), StoredMetadata.class);
    assertThatThrownBy(damaged::read).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aSummaryIsOfFormatOne() {
    String record =
        Scene.combined(folder).run("collect", "--offline", "--summary").succeeded().out();

    assertThat(record).contains("\"formatVersion\" : 1").doesNotContain("\"state\"");
  }

  @Test
  void aDamagedStateIsNamed() {
    String record = Scene.combined(folder).run("collect", "--offline").succeeded().out();

    assertThat(RecordFormat.read(record.replace("\"dirs\":", "\"x\":")).toString())
        .contains("\"state.storage.dirs\" is missing or not valid");
    assertThat(RecordFormat.read(record.replace("\"state\"", "\"x\"")).toString())
        .contains("\"state\" is missing or not valid");
    assertThat(RecordFormat.read(record.substring(0, record.length() - 50)).toString())
        .contains("not whole JSON");
  }
}
