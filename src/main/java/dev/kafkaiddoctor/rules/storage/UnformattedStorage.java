package dev.kafkaiddoctor.rules.storage;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.KafkaServer;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.LogDir;
import dev.kafkaiddoctor.model.Member;
import dev.kafkaiddoctor.model.NodeRecord;
import dev.kafkaiddoctor.rules.facts.Amounts;
import dev.kafkaiddoctor.rules.facts.Authority;
import dev.kafkaiddoctor.rules.facts.Disks;
import dev.kafkaiddoctor.rules.facts.Misreading;
import dev.kafkaiddoctor.rules.facts.Quorum;
import dev.kafkaiddoctor.rules.ledger.Overlap;
import dev.kafkaiddoctor.rules.ledger.Prospect;
import dev.kafkaiddoctor.rules.ledger.Prospect.Outlook;
import dev.kafkaiddoctor.rules.ledger.Turn;
import dev.kafkaiddoctor.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Why storage has no meta.properties, which decides whether it may be formatted. */
public record UnformattedStorage(Kind kind, String reason) {
  /**
   * In the order in which they are tested. Only the last three may be formatted without thought.
   */
  public enum Kind {
    HOLDS_DATA,
    METADATA_LOST,
    UNMOUNTED_DISK,
    REPLACED_VOTER,
    UNVERIFIED,
    REPLACED_DISK,
    NEW_DISK,
    BLANK;

    public boolean mayBeFormatted() {
      return this == REPLACED_DISK || this == NEW_DISK || this == BLANK;
    }
  }

  public static UnformattedStorage of(Turn turn) {
    Member member = turn.member();
    Disks disks = Disks.of(member);
    Quorum quorum = Quorum.of(member);
    List<LogDir> blank = disks.unformatted();
    Optional<ClusterMetadata> cluster = Authority.of(member);
    boolean metadataDirIsBlank = blank.stream().anyMatch(disks::isMetadataDir);
    for (LogDir dir : blank) {
      if (dir.hasMetadataLog() || dir.contents().is(contents -> !contents.replicas().isEmpty())) {
        String holds = dir.replicas().isEmpty() ? "Kafka's data" : Amounts.describe(dir.replicas());
        return new UnformattedStorage(
            Kind.HOLDS_DATA,
            dir.path()
                + " is not blank: it holds "
                + holds
                + "."
                + cluster.map(known -> " " + Overlap.of(disks, known).summary()).orElse(""));
      }
    }
    for (LogDir dir : blank) {
      List<String> others =
          dir.contents().ifSeen().map(LogDir.Contents::foreign).orElse(List.of()).stream()
              .filter(name -> !name.equals("lost+found"))
              .toList();
      if (!others.isEmpty()) {
        return new UnformattedStorage(
            Kind.HOLDS_DATA,
            dir.path()
                + " is not blank: it holds "
                + Words.list(others)
                + ". The real log dir may be below it.");
      }
    }
    boolean hasPast =
        !disks.replicas().isEmpty()
            || member.storage().dirs().stream().anyMatch(LogDir::hasMetadataLog);
    if (metadataDirIsBlank && member.config().isController() && hasPast) {
      return new UnformattedStorage(
          Kind.METADATA_LOST,
          "This controller's metadata dir is blank, but its other directories hold data.");
    }
    for (LogDir dir : blank) {
      Optional<String> mountPoint = member.host().idleMountPointOf(dir);
      if (mountPoint.isPresent()) {
        return new UnformattedStorage(
            Kind.UNMOUNTED_DISK,
            "/etc/fstab has a disk for " + mountPoint.get() + ", but nothing is mounted there.");
      }
    }
    List<Prospect> missing = cluster.isPresent() ? missing(turn) : List.of();
    boolean refetched =
        !missing.isEmpty()
            && missing.stream().allMatch(each -> each.outlook() == Outlook.REFETCHED);
    for (LogDir dir : blank) {
      Optional<NodeRecord.Dir> before =
          member.intent().baseline().flatMap(record -> record.dir(dir.name()));
      if (!refetched && before.filter(then -> !then.metaProperties().isEmpty()).isPresent()) {
        return new UnformattedStorage(
            Kind.UNMOUNTED_DISK,
            "In the baseline "
                + dir.path()
                + " was formatted, and held "
                + Words.count(before.get().partitions(), "partition")
                + ".");
      }
    }
    if (!missing.isEmpty() && !refetched) {
      List<Prospect> last =
          missing.stream().filter(each -> each.outlook() != Outlook.REFETCHED).toList();
      return new UnformattedStorage(
          Kind.UNMOUNTED_DISK,
          Words.capitalised(cluster.orElseThrow().source())
              + " assigns this node "
              + Amounts.name(Prospect.partitionsOf(last))
              + " that none of its disks has, and that no other broker is known to serve.");
    }
    Optional<String> former =
        formerQuorum(turn)
            .filter(
                sign ->
                    metadataDirIsBlank
                        && member.config().isController()
                        && !member.config().isMigrating()
                        && !quorum.hasLeader());
    if (former.isPresent()) {
      return new UnformattedStorage(
          Kind.METADATA_LOST,
          former.get()
              + ", so this controller is not new, and no leader could give it the log back.");
    }
    if (metadataDirIsBlank
        && quorum.isVoter()
        && quorum.leadersMetadata().filter(known -> hasMet(known, member)).isPresent()) {
      return new UnformattedStorage(
          Kind.REPLACED_VOTER, "The quorum has known this voter before, so it has lost its log.");
    }
    if (member.storage().dirs().stream()
        .anyMatch(
            dir ->
                dir.meta().ifUnavailable().isPresent()
                    || dir.contents().ifUnavailable().isPresent())) {
      return new UnformattedStorage(Kind.UNVERIFIED, "Not every directory could be read.");
    }
    if (Stream.of(member.config().logDirsKey(), Keys.METADATA_LOG_DIR)
        .flatMap(key -> member.config().text(key).flatMap(Misreading::in).stream())
        .findAny()
        .isPresent()) {
      return new UnformattedStorage(
          Kind.UNVERIFIED,
          "Kafka misreads a path in the config, so the data may be in the directory that was"
              + " meant.");
    }
    if (metadataDirIsBlank
        && quorum.isVoter()
        && quorum.hasLeader()
        && quorum.leadersMetadata().isEmpty()) {
      return new UnformattedStorage(
          Kind.UNVERIFIED,
          "The quorum has a leader, whose log could not be read to see whether it knows this"
              + " voter.");
    }
    if (metadataDirIsBlank
        && member.config().isController()
        && member.config().voters().isEmpty()
        && !quorum.hasLeader()
        && !quorum.friends().isEmpty()) {
      return new UnformattedStorage(
          Kind.UNVERIFIED,
          "Another controller is up, and has no leader. Unless the cluster is new, this voter has"
              + " lost its log, and would have no vote once formatted.");
    }
    if (refetched) {
      return new UnformattedStorage(
          Kind.REPLACED_DISK,
          "It lacks "
              + Amounts.name(Prospect.partitionsOf(missing))
              + ", and broker "
              + Words.list(Prospect.holdersOf(missing))
              + " is up and in sync for each.");
    }
    if (disks.stamps().isEmpty()) {
      return new UnformattedStorage(
          Kind.BLANK,
          "No directory holds any data"
              + (cluster.isPresent()
                  ? ", and the cluster assigns this node none."
                  : "; the cluster could not be asked whether one should."));
    }
    return cluster.isPresent() && disks.clusterId().isPresent()
        ? new UnformattedStorage(
            Kind.NEW_DISK,
            "It is empty, and every partition that is assigned to this node is on its other disks.")
        : new UnformattedStorage(
            Kind.UNVERIFIED,
            "Cannot tell a new disk from an unmounted one without the cluster's assignments.");
  }

  /** Whether a start without the disk brings up, empty, partitions that nothing else can refill. */
  static boolean losesLastCopy(Turn turn) {
    // With no word from the cluster, fstab or the baseline is all there is, and it says "data".
    return turn.authority().isEmpty()
        || missing(turn).stream().anyMatch(each -> each.outlook().isWorseThan(Outlook.AT_RISK));
  }

  private static List<Prospect> missing(Turn turn) {
    ClusterMetadata cluster = turn.account().orElseThrow();
    return turn.prospects().stream()
        .filter(each -> turn.holder().lacksDirectoryOf(each.partition(), cluster))
        .toList();
  }

  /** Signs that the quorum has worked before, where there is no leader whose log would say. */
  private static Optional<String> formerQuorum(Turn turn) {
    Member member = turn.member();
    Optional<ClusterId> own = Disks.of(member).presentedId();
    return Stream.concat(
            Quorum.of(member).friends().stream()
                .filter(voter -> voter.answer().is(KafkaServer.Answer::hasServed))
                .map(voter -> Words.capitalised(Quorum.name(voter)) + " has had a leader"),
            member.network().brokers().stream()
                .filter(peer -> own.filter(peer::denies).isEmpty() && peer.answer().isSeen())
                .map(peer -> "The broker at " + peer.address() + " has had a quorum"))
        .findFirst()
        .or(
            () ->
                turn.ledger().holders().stream()
                    .filter(
                        other ->
                            other.id() != turn.holder().id()
                                && other.member().storage().writtenLog().isPresent())
                    .map(other -> Words.capitalised(other.toString()) + " has a metadata log")
                    .findFirst())
        .or(
            () ->
                member
                    .intent()
                    .backup()
                    .map(backup -> "The backup " + backup.file() + " has this cluster's metadata"));
  }

  private static boolean hasMet(ClusterMetadata quorum, Member member) {
    int id = member.config().nodeId().orElseThrow();
    ClusterMetadata.History history = quorum.history().orElseThrow();
    // Before 3.7 controllers do not register, so any quorum with topics may have known this one.
    return quorum.brokers().containsKey(id)
        || history.controllers().containsKey(id)
        || !history.dynamicVoters().isEmpty()
        || (history.controllers().isEmpty() && !quorum.topics().isEmpty());
  }
}
