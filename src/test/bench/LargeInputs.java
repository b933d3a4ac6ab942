package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Adler32;
import java.util.zip.CheckedOutputStream;
import org.apache.jute.BinaryOutputArchive;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.metadata.FeatureLevelRecord;
import org.apache.kafka.common.metadata.NoOpRecord;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.RegisterBrokerRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.zookeeper.data.StatPersisted;
import org.apache.zookeeper.server.persistence.FileHeader;
import org.apache.zookeeper.server.persistence.FileSnap;

/** Writes the files that the script "inputs" times. Arguments: KIND SIZE FOLDER. */
public final class LargeInputs {
  private static final String CLUSTER_ID = "q1Sh-9_ISia_zwGINzRvyQ";
  private static final int PARTITIONS_A_TOPIC = 10;

  public static void main(String[] args) throws IOException {
    int size = Integer.parseInt(args[1]);
    Path folder = Files.createDirectories(Path.of(args[2]));
    switch (args[0]) {
      case "idle-log" -> metadataLog(folder, size * 1_000_000L, false);
      case "busy-log" -> metadataLog(folder, size * 1_000_000L, true);
      case "segments" -> segments(folder, size);
      case "fleet" -> fleet(folder, size);
      case "zookeeper" -> {
        snapshot(folder, size);
        segments(folder.resolveSibling("data"), 1);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** With no snapshot, so that all of it counts: 10,000 partitions, then no-ops or elections. */
  private static void metadataLog(Path folder, long bytes, boolean busy) throws IOException {
    Path log = Files.createDirectories(folder.resolve("__cluster_metadata-0"));
    try (OutputStream out = create(log.resolve(segment(0, "log")))) {
      long offset = 0;
      long written = 0;
      for (int round = 0; written < bytes; round++) {
        List<SimpleRecord> records = new ArrayList<>();
        Uuid topic = topicId(round % 1000);
        if (round < 1000) {
          records.add(record(new TopicRecord().setName("t" + round).setTopicId(topic)));
        }
        for (int index = 0; index < PARTITIONS_A_TOPIC && (busy || round < 1000); index++) {
          List<Integer> all = List.of(2, 3, 4);
          records.add(
              record(
                  round < 1000
                      ? new PartitionRecord()
                          .setTopicId(topic)
                          .setPartitionId(index)
                          .setReplicas(all)
                          .setIsr(all)
                          .setLeader(2)
                      : new PartitionChangeRecord()
                          .setTopicId(topic)
                          .setPartitionId(index)
                          .setIsr(all)
                          .setLeader(2 + round % 3)));
        }
        if (records.isEmpty()) {
          records.add(record(new NoOpRecord()));
        }
        byte[] batch = batch(offset, records);
        out.write(batch);
        written += batch.length;
        offset += records.size();
      }
    }
  }

  /**
   * A stopped controller 0 and its brokers, each with 100 replicas, a copy of the metadata log and a
   * config. A partition has two replicas.
   */
  private static void fleet(Path folder, int brokers) throws IOException {
    List<SimpleRecord> metadata = new ArrayList<>();
    metadata.add(record(new FeatureLevelRecord().setName("metadata.version").setFeatureLevel((short) 21)));
    for (int id = 1; id <= brokers; id++) {
      metadata.add(record(new RegisterBrokerRecord().setBrokerId(id).setBrokerEpoch(id)));
    }
    byte[] segment = batch(0, List.of(new SimpleRecord(1, null, new byte[100])));
    for (int index = 0; index < 50 * brokers; index++) {
      int topic = index / PARTITIONS_A_TOPIC;
      int partition = index % PARTITIONS_A_TOPIC;
      List<Integer> replicas = List.of(1 + index % brokers, 1 + (index + 1) % brokers);
      if (partition == 0) {
        metadata.add(record(new TopicRecord().setName("t" + topic).setTopicId(topicId(topic))));
      }
      metadata.add(record(new PartitionRecord().setTopicId(topicId(topic)).setPartitionId(partition).setReplicas(replicas).setIsr(replicas).setLeader(replicas.get(0)).setLeaderEpoch(1)));
      for (int id : replicas) {
        Path dir = Files.createDirectories(folder.resolve(id + "/t" + topic + "-" + partition));
        Files.writeString(dir.resolve("partition.metadata"), "version: 0\ntopic_id: " + topicId(topic));
        Files.writeString(dir.resolve("leader-epoch-checkpoint"), "0\n1\n1 0\n");
        Files.write(dir.resolve(segment(0, "log")), segment);
      }
    }
    Path log = folder.resolve("log");
    try (OutputStream out = create(log)) {
      for (int at = 0; at < metadata.size(); at += 100) {
        out.write(batch(at, metadata.subList(at, Math.min(metadata.size(), at + 100))));
      }
    }
    for (int id = 0; id <= brokers; id++) {
      Path dir = folder.resolve(Integer.toString(id));
      Files.createLink(Files.createDirectories(dir.resolve("__cluster_metadata-0")).resolve(segment(0, "log")), log);
      Files.writeString(dir.resolve("meta.properties"), "version=1\nnode.id=" + id + "\ncluster.id=" + CLUSTER_ID + "\n");
      Files.writeString(folder.resolve(id + ".properties"),
          """
          node.id=%d
          log.dirs=%s
          process.roles=%s
          listeners=%s://127.0.0.1:%d
          controller.listener.names=CONTROLLER
          controller.quorum.voters=0@127.0.0.1:10000
          log.retention.ms=-1
          """.formatted(id, dir, id == 0 ? "controller" : "broker", id == 0 ? "CONTROLLER" : "PLAINTEXT", 10000 + id));
    }
  }

  /** A frame version, the type and the record's version come first. */
  private static SimpleRecord record(ApiMessage message) {
    ByteBuffer body = MessageUtil.toByteBufferAccessor(message, (short) 0).buffer();
    ByteBuffer value = ByteBuffer.allocate(3 + body.remaining());
    return new SimpleRecord(
        1, null, value.put(new byte[] {1, (byte) message.apiKey(), 0}).put(body).array());
  }

  /** Each of a partition's 100 segments has its two indexes. All but the last are links. */
  private static void segments(Path folder, int partitions) throws IOException {
    List<SimpleRecord> one = List.of(new SimpleRecord(1, null, new byte[100]));
    for (int index = 0; index < partitions; index++) {
      int topic = index / PARTITIONS_A_TOPIC;
      Path dir =
          Files.createDirectory(folder.resolve("t" + topic + "-" + index % PARTITIONS_A_TOPIC));
      Files.writeString(
          dir.resolve("partition.metadata"), "version: 0\ntopic_id: " + topicId(topic));
      Files.writeString(dir.resolve("leader-epoch-checkpoint"), "0\n1\n1 0\n");
      Path last = Files.write(dir.resolve(segment(99, "log")), batch(99, one));
      Path empty = Files.createFile(dir.resolve(segment(99, "index")));
      Files.createLink(dir.resolve(segment(99, "timeindex")), empty);
      for (int base = 0; base < 99; base++) {
        Files.createLink(dir.resolve(segment(base, "log")), last);
        Files.createLink(dir.resolve(segment(base, "index")), empty);
        Files.createLink(dir.resolve(segment(base, "timeindex")), empty);
      }
    }
  }

  private static void snapshot(Path folder, int partitions) throws IOException {
    Path file = Files.createDirectories(folder.resolve("version-2")).resolve("snapshot.1");
    try (CheckedOutputStream out = new CheckedOutputStream(create(file), new Adler32())) {
      BinaryOutputArchive archive = BinaryOutputArchive.getArchive(out);
      new FileHeader(FileSnap.SNAP_MAGIC, 2, -1).serialize(archive, "");
      // No sessions, and no ACLs.
      archive.writeInt(0, "");
      archive.writeInt(0, "");
      for (String path : List.of("", "/cluster", "/brokers", "/brokers/ids", "/brokers/topics")) {
        znode(archive, path, "");
      }
      znode(archive, "/cluster/id", "{'version':'1','id':'" + CLUSTER_ID + "'}");
      for (int topic = 0; topic < partitions / PARTITIONS_A_TOPIC; topic++) {
        String path = "/brokers/topics/t" + topic;
        List<String> replicas = new ArrayList<>();
        for (int index = 0; index < PARTITIONS_A_TOPIC; index++) {
          replicas.add("'" + index + "':[2,3,4]");
        }
        znode(
            archive,
            path,
            "{'topic_id':'"
                + topicId(topic)
                + "','partitions':{"
                + String.join(",", replicas)
                + "}}");
        znode(archive, path + "/partitions", "");
        for (int index = 0; index < PARTITIONS_A_TOPIC; index++) {
          znode(archive, path + "/partitions/" + index, "");
          znode(
              archive,
              path + "/partitions/" + index + "/state",
              "{'controller_epoch':1,'leader':2,'version':1,'leader_epoch':0,'isr':[2,3,4]}");
        }
      }
      archive.writeString("/", "");
      archive.writeLong(out.getChecksum().getValue(), "");
      archive.writeString("/", "");
    }
  }

  private static void znode(BinaryOutputArchive archive, String path, String json)
      throws IOException {
    archive.writeString(path, "");
    archive.writeBuffer(json.replace('\'', '"').getBytes(UTF_8), "");
    archive.writeLong(-1, "");
    new StatPersisted(1, 1, 1, 1, 0, 0, 0, 0, 1).serialize(archive, "");
  }

  private static byte[] batch(long offset, List<SimpleRecord> records) {
    ByteBuffer batch =
        MemoryRecords.withRecords(offset, Compression.NONE, 1, records.toArray(SimpleRecord[]::new))
            .buffer();
    byte[] bytes = new byte[batch.remaining()];
    batch.get(bytes);
    return bytes;
  }

  private static Uuid topicId(int topic) {
    return new Uuid(7, topic);
  }

  private static String segment(long base, String suffix) {
    return String.format("%020d.%s", base, suffix);
  }

  private static OutputStream create(Path file) throws IOException {
    return new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
  }
}
