package dev.kafkaiddoctor.source.read.shell;

import dev.kafkaiddoctor.kafka.LogDirFiles;
import dev.kafkaiddoctor.kafka.LogFileNames;
import dev.kafkaiddoctor.kafka.MetaProperties;
import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.LogDir;
import dev.kafkaiddoctor.model.MetaFile;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.source.SmallFile;
import dev.kafkaiddoctor.source.read.disk.MetaFileReader;
import dev.kafkaiddoctor.source.read.log.Batches;
import dev.kafkaiddoctor.source.read.log.Checkpoints;
import dev.kafkaiddoctor.source.read.log.Depth;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One remote log dir: its listing, and local copies of the few files whose content matters. */
final class ShellLogDir {
  private static final String LOG = PartitionName.METADATA_DIRECTORY;

  /** Controllers write a snapshot every hour, and an idle hour is a quarter of this. */
  private static final int METADATA_END = 2 * SmallFile.MEBIBYTE;

  private final RemoteFiles remote;
  private final Path local;
  private final ShellListing listing;
  private final boolean running;
  private final Optional<Depth> depth;
  private final Set<String> unread;

  /** With no depth, the replicas' logs are not read. Throws {@link CommandException}. */
  ShellLogDir(
      RemoteShell shell,
      String dir,
      Path local,
      boolean metadata,
      boolean running,
      Optional<Depth> depth) {
    this.remote = new RemoteFiles(shell, dir);
    this.local = local;
    this.running = running;
    this.depth = depth;
    this.listing = ShellListing.of(shell, dir, depth.isPresent());
    Map<String, Long> wanted = new LinkedHashMap<>();
    if (listing.fact("meta").contains("regular")) {
      wanted.put(MetaProperties.FILE_NAME, RemoteFiles.WHOLE);
    }
    Stream.concat(
            LogDirFiles.OFFSET_CHECKPOINTS.stream(),
            Stream.of(LogDirFiles.CLEAN_SHUTDOWN, LogDirFiles.BOOTSTRAP))
        .filter(listing::hasFile)
        .forEach(file -> wanted.put(file, RemoteFiles.WHOLE));
    Optional<String> partOf = metadata ? wantMetadataLog(wanted) : Optional.empty();
    this.unread = remote.copy(wanted, local);
    if (partOf.isPresent() && !unread.contains(partOf.get()) && !reachesSnapshot(partOf.get())) {
      unread.addAll(remote.copy(Map.of(partOf.get(), RemoteFiles.WHOLE), local));
    }
  }

  /**
   * Kafka recovers the whole log at every start. Of a running node's, the newest snapshot and the
   * log from there on will do. Returns the segment of which only the end is wanted.
   */
  private Optional<String> wantMetadataLog(Map<String, Long> wanted) {
    long from = running ? snapshotOffset() : 0;
    for (String file : listing.filesIn(LOG).descendingKeySet()) {
      if (Set.of(LogFileNames.QUORUM_STATE, LogDirFiles.EPOCHS, LogDirFiles.TOPIC_ID).contains(file)
          || (!running && LogFileNames.isProducerSnapshot(file))
          || (LogFileNames.isMetadataSnapshot(file) && LogFileNames.offsetOf(file) >= from)) {
        wanted.put(LOG + "/" + file, RemoteFiles.WHOLE);
      }
    }
    for (String file : listing.filesIn(LOG).descendingKeySet()) {
      if (LogFileNames.isSegment(file)) {
        wanted.put(
            LOG + "/" + file,
            LogFileNames.offsetOf(file) < from ? METADATA_END : RemoteFiles.WHOLE);
        if (LogFileNames.offsetOf(file) < from) {
          return Optional.of(LOG + "/" + file);
        }
      }
    }
    return Optional.empty();
  }

  private long snapshotOffset() {
    return listing.filesIn(LOG).keySet().stream()
        .filter(LogFileNames::isMetadataSnapshot)
        .mapToLong(LogFileNames::offsetOf)
        .max()
        .orElse(0);
  }

  private boolean reachesSnapshot(String segment) {
    try (FileChannel end = FileChannel.open(local.resolve(segment))) {
      Batches first =
          Batches.onHeap()
              .open(end, end.size(), LogFileNames.offsetOf(segment.substring(LOG.length() + 1)));
      return end.size() < METADATA_END || (first.next() && first.baseOffset() <= snapshotOffset());
    } catch (IOException unreadable) {
      return false;
    }
  }

  Path metadataLog() {
    return local.resolve(LOG);
  }

  boolean hasWholeMetadataLog() {
    return !listing.isClosed()
        && !listing.isClosed(LOG)
        && unread.stream().noneMatch(file -> file.startsWith(LOG + "/"));
  }

  LogDir toLogDir(String name) {
    if (listing.isClosed()) {
      return new LogDir(
          name, name, denied(), denied(), denied(), Observed.notAsked(), listing.denial());
    }
    return new LogDir(
        name,
        name,
        listing.isMissing() ? Observed.absent() : Observed.seen(listing.fact("real")),
        meta(name),
        listing.isMissing() ? Observed.absent() : Observed.seen(contents()),
        Observed.notAsked(),
        listing.denial());
  }

  private LogDir.Contents contents() {
    Checkpoints checkpoints = new Checkpoints(local);
    return listing.contents(
        checkpoints,
        depth.isEmpty()
            ? replica -> Observed.notAsked()
            : new ShellReplicas(remote, local, listing, checkpoints, depth.get(), running)
                ::extentOf);
  }

  private Observed<MetaFile> meta(String name) {
    String[] timeAndType = listing.fact("meta").split(" ", 2);
    if (timeAndType.length < 2) {
      return Observed.absent();
    }
    if (unread.contains(MetaProperties.FILE_NAME)) {
      return denied();
    }
    Instant modified = Instant.ofEpochSecond(Long.parseLong(timeAndType[0]));
    if (!timeAndType[1].contains("regular")) {
      MetaFile.Kind kind =
          timeAndType[1].equals("directory") ? MetaFile.Kind.IO_ERROR : MetaFile.Kind.BLOCKS;
      MetaFile.Defect defect = new MetaFile.Defect(kind, "is a " + timeAndType[1]);
      return Observed.seen(new MetaFile(Map.of(), Optional.of(defect), modified));
    }
    Observed<MetaFile> copy = MetaFileReader.read(local, name);
    return copy.ifSeen()
        .map(file -> Observed.seen(new MetaFile(file.entries(), file.defect(), modified)))
        .orElse(copy);
  }

  static <T> Observed<T> denied() {
    return Observed.unavailable(
        "the container's user cannot read it", "let that user read the log dirs");
  }
}
