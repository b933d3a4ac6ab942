package dev.kafkaiddoctor.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The plain files that Kafka keeps in a log dir and in a partition's directory. */
public final class LogDirFiles {
  public static final String TOPIC_ID = "partition.metadata";
  public static final String HIGH_WATERMARKS = "replication-offset-checkpoint";
  public static final String START_OFFSETS = "log-start-offset-checkpoint";
  public static final String EPOCHS = "leader-epoch-checkpoint";
  public static final String CLEANED = "cleaner-offset-checkpoint";
  public static final String RECOVERY_POINTS = "recovery-point-offset-checkpoint";
  public static final List<String> OFFSET_CHECKPOINTS =
      List.of(HIGH_WATERMARKS, START_OFFSETS, CLEANED, RECOVERY_POINTS);
  public static final String CLEAN_SHUTDOWN = ".kafka_cleanshutdown";

  public static final String BOOTSTRAP = "bootstrap.checkpoint";

  /** The metadata log has these as any partition does. Both are relative to the metadata dir. */
  public static final String METADATA_EPOCHS = PartitionName.METADATA_DIRECTORY + "/" + EPOCHS;

  public static final String METADATA_TOPIC_ID = PartitionName.METADATA_DIRECTORY + "/" + TOPIC_ID;

  private static final Set<String> KAFKAS =
      Set.of(MetaProperties.FILE_NAME, CLEAN_SHUTDOWN, ".lock", BOOTSTRAP);
  private static final Pattern OFFSET_ENTRY = Pattern.compile("\\S+\\s+-?\\d+\\s+-?\\d+\\s*");
  private static final Pattern EPOCH_ENTRY = Pattern.compile("-?\\d+\\s+-?\\d+\\s*");

  private static final Pattern TOPIC_ID_LINES =
      Pattern.compile(".*:\\s+\\d+\\R.*:\\s+(\\S+)(?:\\R|\\z)");
  private static final Pattern UNEXPECTED_END =
      Pattern.compile(".*:\\s+\\d+(?:\\R?\\z|\\R.*:[ \\t]+(?!A{22})\\S)");
  private static final Pattern OFFSET_LINE = Pattern.compile("(?m)^(\\S+) (\\d{1,9}) (\\d{1,18})$");

  private LogDirFiles() {}

  /** Whether Kafka writes a file of this name at the top of a log dir. */
  public static boolean isKafkas(String name) {
    String plain = name.endsWith(".tmp") ? name.substring(0, name.length() - 4) : name;
    return KAFKAS.contains(plain) || OFFSET_CHECKPOINTS.contains(plain);
  }

  /**
   * A version, a count and that many entries. Kafka takes a file that ends before the count for
   * empty.
   */
  public static boolean isSoundCheckpoint(String name, String content) {
    if (!isAscii(content)) {
      return false;
    }
    List<String> lines = content.lines().toList();
    if (lines.size() < 2) {
      return lines.isEmpty() || lines.get(0).equals("0");
    }
    Matcher entry = (name.equals(EPOCHS) ? EPOCH_ENTRY : OFFSET_ENTRY).matcher("");
    return lines.get(0).equals("0")
        && lines.get(1).equals(Integer.toString(lines.size() - 2))
        && lines.subList(2, lines.size()).stream().allMatch(line -> entry.reset(line).matches());
  }

  /** Empty where Kafka cannot parse this content of partition.metadata. */
  public static Optional<KafkaUuid> topicId(String content) {
    Matcher lines = TOPIC_ID_LINES.matcher(content);
    return lines.lookingAt() && isAscii(content)
        ? KafkaUuid.parse(lines.group(1)).filter(id -> id.high() != 0 || id.low() != 0)
        : Optional.empty();
  }

  /** Of a file that does not parse: Kafka's reader expects neither a missing line nor a bad ID. */
  public static boolean isFatalTopicIdFile(String content) {
    return content.isEmpty() || UNEXPECTED_END.matcher(content).lookingAt();
  }

  /** Kafka writes nothing else there, and its reader fails on a byte that is not UTF-8. */
  private static boolean isAscii(String content) {
    for (int at = 0; at < content.length(); at++) {
      if (content.charAt(at) > 0x7f) {
        return false;
      }
    }
    return true;
  }

  /** The entries of one of the offset checkpoints. */
  public static Map<PartitionName, Long> offsets(String content) {
    Map<PartitionName, Long> offsets = new HashMap<>();
    for (Matcher line = OFFSET_LINE.matcher(content); line.find(); ) {
      offsets.put(
          PartitionName.of(line.group(1), Integer.parseInt(line.group(2))),
          Long.valueOf(line.group(3)));
    }
    return offsets;
  }
}
