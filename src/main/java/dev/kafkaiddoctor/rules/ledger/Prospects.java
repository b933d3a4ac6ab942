package dev.kafkaiddoctor.rules.ledger;

import static java.util.stream.Collectors.toSet;

import dev.kafkaiddoctor.kafka.KafkaUuid;
import dev.kafkaiddoctor.kafka.PartitionName;
import dev.kafkaiddoctor.model.ClusterMetadata;
import dev.kafkaiddoctor.model.ClusterMetadata.Leadership;
import dev.kafkaiddoctor.model.KafkaServer.LiveLog;
import dev.kafkaiddoctor.model.LogExtent;
import dev.kafkaiddoctor.rules.facts.Disks;
import dev.kafkaiddoctor.rules.facts.Quorum;
import dev.kafkaiddoctor.rules.ledger.Prospect.Lack;
import dev.kafkaiddoctor.rules.ledger.Prospect.Outlook;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Judges each partition that is assigned to a node. A start keeps its records where whoever leads
 * it then holds every record that may have been acknowledged.
 */
final class Prospects {
  private final Turn turn;
  private final Holder holder;
  private final OwnLack ownLack;
  private final int self;
  private final boolean lostADirectory;
  private final Optional<Clearance> clearance;

  Prospects(Turn turn) {
    this.turn = turn;
    this.holder = turn.holder();
    this.ownLack = new OwnLack(turn);
    this.self = holder.id();
    this.clearance = Clearance.of(turn.member().storage());
    Set<KafkaUuid> present =
        Disks.of(turn.member()).online().stream()
            .flatMap(stamp -> stamp.properties().directoryId().stream())
            .collect(toSet());
    this.lostADirectory =
        !holder.isRunning()
            && turn.account()
                .map(cluster -> cluster.brokers().get(self))
                .filter(then -> !present.containsAll(then.directoryIds()))
                .isPresent();
  }

  List<Prospect> all() {
    List<Prospect> found = new ArrayList<>();
    if (!turn.member().config().isBroker()) {
      return found;
    }
    if (turn.account().isEmpty()) {
      withNoAccount(found);
      return found;
    }
    ClusterMetadata cluster = turn.account().get();
    for (PartitionName partition : turn.assigned()) {
      keepUnlessKept(judge(rowOf(partition, cluster)), found);
    }
    if (turn.isCurrent() && !holder.isRunning() && clearance.isEmpty()) {
      for (Copy copy : holder.copies()) {
        if (copy.isCurrent()
            && Standing.of(copy.replica(), cluster, self) == Standing.ELSEWHERE
            && copy.highWatermark() > copy.log().startOffset()) {
          keepUnlessKept(movedAway(rowOf(copy.replica().name(), cluster), copy), found);
        }
      }
    }
    return found;
  }

  private static void keepUnlessKept(Prospect prospect, List<Prospect> found) {
    if (prospect.outlook() != Outlook.KEPT) {
      found.add(prospect);
    }
  }

  private Row rowOf(PartitionName partition, ClusterMetadata cluster) {
    List<Integer> replicas = cluster.replicasOf(partition);
    // With no word on who is in sync, every replica may be taken for it.
    Leadership state =
        cluster.stateOf(partition).orElseGet(() -> new Leadership(-1, Integer.MAX_VALUE, replicas));
    return new Row(turn, cluster, partition, replicas, state);
  }

  /**
   * An unclean election lets a reassignment finish without the records of a broker that is down.
   */
  private Prospect movedAway(Row row, Copy own) {
    // A new replica never learns of the epochs whose records were compacted away.
    boolean onlyEndsCompare = !wasLast(row) && turn.policies().mayBeCompacted(own);
    return row.replicas().stream()
        .filter(heir -> row.logOf(heir).isPresent() || wasLast(row))
        .map(
            heir ->
                onlyEndsCompare
                        && row.logOf(heir).orElseThrow().extent().endOffset() >= own.highWatermark()
                    ? row.prospect(Outlook.KEPT, Lack.NONE, self)
                    : against(row, own, heir))
        .min(Comparator.comparing(Prospect::outlook))
        .orElseGet(() -> row.prospect(Outlook.UNPROVED, Lack.UNWITNESSED, row.replicas().get(0)));
  }

  /** The disks alone show damage, and that a partition which the broker last served is gone. */
  private void withNoAccount(List<Prospect> found) {
    Set<PartitionName> gone = new TreeSet<>(Comparator.comparing(PartitionName::toString));
    // Kafka no longer rewrites the checkpoint of a log dir whose last replica has left.
    holder.loadedDirs().stream()
        .filter(dir -> !dir.replicas().isEmpty())
        .forEach(
            dir ->
                dir.contents()
                    .ifSeen()
                    .ifPresent(held -> gone.addAll(held.highWatermarks().keySet())));
    for (Copy copy : holder.copies()) {
      gone.remove(copy.replica().name().current());
      Lack lack =
          copy.isCurrent() ? ownLack.of(copy.replica().name(), Optional.of(copy)) : Lack.NONE;
      if (isLoss(lack) && !(clearance.isPresent() && lack == Lack.TRUNCATED)) {
        found.add(
            new Prospect(
                copy.replica().name(),
                lack == Lack.HOLE ? Outlook.LOST : Outlook.AT_RISK,
                lack,
                self,
                List.of(),
                ownLack.offsets(lack, Optional.of(copy))));
      }
    }
    gone.stream()
        .filter(
            name ->
                clearance.isEmpty()
                    && ownLack.hadRecords(name)
                    && ownLack.of(name, Optional.empty()) == Lack.MISSING)
        .forEach(
            name ->
                found.add(
                    new Prospect(
                        name, Outlook.AT_RISK, Lack.MISSING, self, List.of(), Optional.empty())));
  }

  private static boolean isLoss(Lack lack) {
    return switch (lack) {
      case MISSING, NO_TOPIC_ID, TRUNCATED, CUT_AT_DAMAGE, HOLE, OLDER, UNFINISHED_MOVE -> true;
      default -> false;
    };
  }

  private static boolean isDamage(Lack lack) {
    return switch (lack) {
      case HOLE, GAP, CUT_AT_DAMAGE, NO_TOPIC_ID, ASSIGNMENT_UNFETCHED, OFFLINE, UNREAD -> true;
      default -> false;
    };
  }

  private Prospect judge(Row row) {
    Optional<Copy> own = holder.servedFrom(row.name(), row.cluster());
    boolean hasRecords = own.filter(Copy::hasRecords).isPresent();
    if (row.state().wasNeverLed()
        && !hasRecords
        && row.replicas().stream().noneMatch(row::wasSeenWithRecords)) {
      return row.prospect(Outlook.KEPT, Lack.NONE, self);
    }
    Lack lack = ownLack.of(row.name(), own);
    if (clearance.filter(plan -> plan.covers(row.state())).isPresent() && !isDamage(lack)) {
      return hasRecords && !holder.isRunning()
          ? cleared(row, own.orElseThrow())
          : row.prospect(Outlook.KEPT, Lack.NONE, self);
    }
    List<Integer> leaders = row.standingLeaders();
    Prospect prospect;
    if (lack == Lack.HOLE) {
      prospect = row.prospect(Outlook.LOST, lack, self);
    } else if (own.filter(copy -> isAhead(copy.log(), row)).isPresent() && !holder.isRunning()) {
      prospect = ahead(row, own.orElseThrow(), lack);
    } else if (lack == Lack.OFFLINE) {
      prospect =
          row.prospect(
              !leaders.isEmpty()
                  ? Outlook.KEPT
                  : row.holdersBeside(self).isEmpty() && turn.isCurrent()
                      ? Outlook.LOST
                      : Outlook.WAITS,
              lack,
              self);
    } else {
      prospect = leaders.isEmpty() ? elected(row, own, lack) : following(row, own, lack, leaders);
    }
    if ((lack == Lack.UNREAD || lack == Lack.GAP)
        && !prospect.outlook().isWorseThan(Outlook.UNPROVED)) {
      return row.prospect(Outlook.UNPROVED, lack, self);
    }
    if (!prospect.outlook().isWorseThan(Outlook.REFETCHED)
        && own.filter(copy -> isHeldBack(copy, row)).isPresent()) {
      return row.prospect(Outlook.WAITS, Lack.BELOW_MINIMUM, self);
    }
    return prospect.broker() == self
            && prospect.lack() == lack
            && prospect.outlook() != Outlook.KEPT
        ? new Prospect(
            row.name(),
            prospect.outlook(),
            lack,
            self,
            prospect.holders(),
            ownLack.offsets(lack, own))
        : prospect;
  }

  /** No follower catches up with a leader whose last batch is of a later epoch than it leads in. */
  private Prospect ahead(Row row, Copy own, Lack lack) {
    boolean replicated = row.replicas().size() > 1;
    if (!replicated || !row.wasSeenAtRest()) {
      return row.prospect(
          replicated ? Outlook.AT_RISK : Outlook.UNPROVED, Lack.AHEAD_OF_METADATA, self);
    }
    Outlook outlook =
        own.log().lastEpoch() > row.state().epoch() ? Outlook.UNPREVENTED : Outlook.AT_RISK;
    return worse(
        row.prospect(outlook, Lack.AHEAD_OF_METADATA, self), elected(row, Optional.of(own), lack));
  }

  /** From 3.7, a leader moves the high watermark only while the minimum is in sync. */
  private boolean isHeldBack(Copy own, Row row) {
    if (holder.isRunning() || own.highWatermark() >= own.log().endOffset()) {
      return false;
    }
    long there =
        row.replicas().stream()
            .filter(id -> turn.holderOf(id).isPresent() || turn.isUp(id))
            .count();
    return there < row.replicas().size()
        && there < turn.policies().minInSync(row.name().topic(), row.replicas());
  }

  /** A recovery vouches for this node's disks, but its leader's may have changed since. */
  private Prospect cleared(Row row, Copy own) {
    Prospect worst = row.prospect(Outlook.KEPT, Lack.NONE, self);
    List<Integer> standing = row.standingLeaders();
    for (int leader : standing.isEmpty() ? row.electorate().mayLead() : standing) {
      if (leader == self) {
        continue;
      }
      Optional<LiveLog> theirs = row.logOf(leader);
      Optional<Logs.Range> cut = theirs.flatMap(log -> Logs.cut(own.log(), log.extent()));
      if (cut.isPresent()) {
        Outlook outlook = standing.isEmpty() ? Outlook.AT_RISK : Outlook.LOST;
        worst =
            worse(
                worst, new Prospect(row.name(), outlook, Lack.SHORTER, leader, List.of(self), cut));
      } else if (theirs.isEmpty() && !standing.isEmpty()) {
        worst = worse(worst, row.prospect(Outlook.UNPROVED, Lack.UNWITNESSED, leader));
      }
    }
    return worst;
  }

  /** Leader epochs only grow. But a broker does not flush its own copy of the metadata log. */
  private boolean isAhead(LogExtent log, Row row) {
    return log.highestEpoch() > row.state().epoch()
        && log.highestEpoch() != LiveLog.LATER
        && (turn.isCurrent() || turn.member().config().isController());
  }

  /** A follower cuts its log to match its leader's, and fetches the rest. */
  private Prospect following(Row row, Optional<Copy> own, Lack lack, List<Integer> leaders) {
    Prospect worst = row.prospect(isLoss(lack) ? Outlook.REFETCHED : Outlook.KEPT, lack, self);
    for (int leader : leaders) {
      if (!holder.isRunning() && own.filter(Copy::hasRecords).isPresent()) {
        worst = worse(worst, against(row, own.get(), leader));
      }
    }
    // A leader that has just died is still listed, and another replica may then be elected.
    if (!holder.isRunning()
        && row.state().isr().stream().noneMatch(turn::isSeenUp)
        && row.electorate().mayLead().stream()
            .anyMatch(id -> id == self || !row.state().isr().contains(id))) {
      worst =
          worse(
              worst,
              isLoss(lack)
                  ? row.prospect(Outlook.UNPROVED, lack, self)
                  : row.prospect(Outlook.UNPROVED, Lack.UNWITNESSED, leaders.get(0)));
    }
    return worst;
  }

  private Prospect against(Row row, Copy own, int leader) {
    Optional<LogExtent> theirs = row.logOf(leader).map(LiveLog::extent);
    Optional<Logs.Range> cut = theirs.flatMap(log -> Logs.cut(own.log(), log));
    boolean inSyncThroughout = row.hasRunOnInSync(leader);
    if (cut.isEmpty()) {
      // A leader with no epochs cannot tell a follower where to cut what nobody acknowledged.
      boolean mayKeepAStaleEnd = theirs.isPresent() && own.highWatermark() < own.log().endOffset();
      if (theirs.filter(Logs::hasEpochs).isPresent() || (inSyncThroughout && !mayKeepAStaleEnd)) {
        return row.prospect(Outlook.KEPT, Lack.NONE, self);
      }
      if (theirs.isEmpty() && row.wasOutOfSyncFor(self, leader) && wasLast(row)) {
        // Nobody catches up while the last complete replica is down, so the election was unclean.
        return new Prospect(
            row.name(), Outlook.AT_RISK, Lack.SHORTER, leader, List.of(self), Optional.empty());
      }
      // With two replicas, a leader that lost every disk after this node stopped had nobody to
      // copy.
      return row.replicas().size() == 2 && row.hasNewDisks(leader) && !own.holder().isRunning()
          ? new Prospect(
              row.name(), Outlook.LOST, Lack.SHORTER, leader, List.of(self), Optional.empty())
          : row.prospect(Outlook.UNPROVED, Lack.UNWITNESSED, leader);
    }
    boolean unclean = turn.policies().unclean(row.name().topic()) == Electorate.Unclean.ON;
    boolean ranOn = row.hasRunOnSince(leader, own.dir());
    boolean wholeLog = cut.get().from() <= own.log().startOffset();
    Outlook outlook;
    if (cut.get().from() < own.highWatermark()
        || (!inSyncThroughout && wholeLog)
        || row.hasNewDisks(leader)) {
      outlook = Outlook.LOST;
    } else if (wholeLog) {
      // It is the first writes of a leader that was just replaced, or was put back by hand.
      outlook =
          holder.lastSaw(row.name()).orElseThrow().epoch() > own.log().highestEpoch() + 1
              ? Outlook.AT_RISK
              : Outlook.UNPROVED;
    } else if (inSyncThroughout || (ranOn && !unclean)) {
      // A leader that is replaced keeps its last writes, which nobody acknowledged, until it is
      // back.
      outlook = Outlook.KEPT;
    } else {
      outlook =
          row.wasOutOfSyncFor(self, leader) || (unclean && !ranOn)
              ? Outlook.AT_RISK
              : Outlook.UNPROVED;
    }
    return new Prospect(
        row.name(),
        outlook,
        outlook == Outlook.UNPROVED ? Lack.SHORTER_TAIL : Lack.SHORTER,
        leader,
        List.of(self),
        cut);
  }

  /** Whether this node was the only complete replica at the end of its last run. */
  private boolean wasLast(Row row) {
    return !holder.isBehindItsLastRun(row.cluster())
        && holder
            .lastSaw(row.name())
            .filter(then -> then.complete().equals(List.of(self)))
            .isPresent();
  }

  /** No running broker leads it, so every replica that may be elected has to be complete. */
  private Prospect elected(Row row, Optional<Copy> own, Lack lack) {
    Electorate electorate = row.electorate();
    Outlook atBest =
        !isLoss(lack)
            ? Outlook.KEPT
            : row.hasASourceBeside(self) ? Outlook.REFETCHED : Outlook.UNPROVED;
    Prospect worst = row.prospect(atBest, lack, self);
    boolean certain = electorate.isSurelyLed() && (turn.isCurrent() || row.replicas().size() == 1);
    for (int leader : electorate.mayLead()) {
      Prospect its = asLeader(row, leader, leader == self ? lack : Lack.NONE, electorate);
      certain &= its.outlook() == Outlook.LOST;
      worst = worse(worst, its);
    }
    if (worst.outlook() == Outlook.LOST && !certain) {
      return new Prospect(
          row.name(),
          row.wasSeenAtRest() ? Outlook.UNPREVENTED : Outlook.AT_RISK,
          worst.lack(),
          worst.broker(),
          worst.holders(),
          worst.offsets());
    }
    if (worst.outlook().isWorseThan(Outlook.UNPROVED)) {
      return worst;
    }
    if (!electorate.isSurelyLed() || !turn.isCurrent()) {
      // What the start cuts off or sets aside may be the last copy, for all that was seen.
      boolean gives =
          lack == Lack.CUT_AT_DAMAGE
              || lack == Lack.NO_TOPIC_ID
              || lack == Lack.ASSIGNMENT_UNFETCHED;
      return row.prospect(
          gives
              ? Outlook.AT_RISK
              : row.holdersBeside(self).isEmpty() ? Outlook.UNPROVED : Outlook.WAITS,
          gives ? lack : Lack.NONE,
          self);
    }
    return lostADirectory && own.isPresent() && electorate.mayLead().equals(List.of(self))
        ? worse(worst, row.prospect(Outlook.UNPROVED, Lack.DIRECTORY_UNKNOWN, self))
        : worst;
  }

  /** What follows if this broker is elected. */
  private Prospect asLeader(Row row, int leader, Lack lack, Electorate electorate) {
    Prospect worst = row.prospect(Outlook.KEPT, Lack.NONE, self);
    if (lack == Lack.MISSING && ownLack.neverHeardOf(row.name())) {
      worst =
          row.prospect(
              row.replicas().size() == 1 && holder.stoppedCleanly()
                  ? Outlook.KEPT
                  : Outlook.UNPROVED,
              lack,
              self);
    } else if (isLoss(lack)
        || lack == Lack.ASSIGNMENT_UNFETCHED
        || (lack == Lack.POSSIBLY_OLDER && !row.hasWitnessBeside(leader))) {
      worst = row.prospect(isLoss(lack) ? Outlook.LOST : Outlook.AT_RISK, lack, self);
    } else if (lack == Lack.UNCHECKED) {
      worst = row.prospect(Outlook.UNPROVED, lack, self);
    }
    boolean clean = electorate.mayLeadCleanly(leader);
    // One that is already up is elected uncleanly only if this node does not get there first.
    boolean onlyIfUnclean =
        !clean
            && (electorate.unclean() == Electorate.Unclean.MAYBE
                || (electorate.up().contains(leader) && electorate.mayLeadCleanly(self)));
    if (onlyIfUnclean && worst.outlook() == Outlook.LOST) {
      return row.prospect(Outlook.AT_RISK, lack, self);
    }
    Optional<LiveLog> log = row.logOf(leader);
    for (int other : row.replicas()) {
      if (other != leader) {
        Optional<LiveLog> theirs = row.logOf(other);
        Prospect found =
            log.isPresent() && theirs.isPresent()
                ? compared(row, leader, log.get(), other, theirs.get(), clean)
                : unseen(row, leader, other, electorate);
        worst =
            worse(
                worst,
                onlyIfUnclean && found.outlook().isWorseThan(Outlook.UNPROVED)
                    ? row.prospect(Outlook.UNPROVED, Lack.UNWITNESSED, leader)
                    : found);
      }
    }
    return worst;
  }

  private Prospect unseen(Row row, int leader, int other, Electorate electorate) {
    boolean clean = electorate.mayLeadCleanly(leader);
    // One that is up cuts its log at once, and may hold what the leader lost in an earlier run.
    if (row.isVouchedFor(leader)
        && (holder.isRunning() || (row.cluster().history().isPresent() && !turn.isUp(other)))) {
      return row.prospect(Outlook.KEPT, Lack.NONE, self);
    }
    // With no quorum nobody is elected, and a holder that is already up registers no later.
    boolean holdersWait =
        !turn.isCurrent()
            && Quorum.of(turn.member()).answeringVoters().containsAll(row.holdersBeside(leader));
    if (!clean && electorate.unclean() == Electorate.Unclean.ON && !holdersWait) {
      return row.prospect(Outlook.AT_RISK, Lack.BEHIND, leader);
    }
    return leader != self && row.hasNewDisks(leader)
        ? new Prospect(
            row.name(), Outlook.AT_RISK, Lack.SHORTER, leader, List.of(self), Optional.empty())
        : row.prospect(Outlook.UNPROVED, Lack.UNWITNESSED, leader);
  }

  private Prospect compared(
      Row row, int leader, LiveLog log, int other, LiveLog theirs, boolean clean) {
    List<Logs.Range> lacking = Logs.lacking(log.extent(), theirs.extent());
    if (isAhead(theirs.extent(), row) && turn.holderOf(other).filter(Holder::isRunning).isEmpty()) {
      boolean cutsAcknowledged =
          !lacking.isEmpty() && lacking.get(0).from() < theirs.highWatermark();
      return new Prospect(
          row.name(),
          cutsAcknowledged && row.wasSeenAtRest() ? Outlook.LOST : Outlook.AT_RISK,
          Lack.AHEAD_OF_METADATA,
          other,
          List.of(other),
          Optional.empty());
    }
    if (lacking.isEmpty() && Logs.mayLackASegment(log.extent(), theirs.extent())) {
      return row.prospect(Outlook.UNPROVED, Lack.GAP, leader);
    }
    if (lacking.isEmpty()) {
      return Logs.hasEpochs(log.extent()) && Logs.hasEpochs(theirs.extent())
          ? row.prospect(Outlook.KEPT, Lack.NONE, self)
          : unseen(row, leader, other, row.electorate());
    }
    Logs.Range first = lacking.get(0);
    boolean vouchedFor = row.isVouchedFor(leader) && row.cluster().history().isPresent();
    // Where the leader has records of its own at those offsets, its high watermark is about them.
    Optional<LogExtent.Epoch> takeover =
        log.extent().epochs().stream()
            .filter(
                epoch ->
                    epoch.startOffset() == first.from()
                        && epoch.epoch() > theirs.extent().lastEpoch())
            .findFirst()
            .filter(
                any ->
                    first.from() > theirs.extent().startOffset()
                        && !row.wasOutOfSyncFor(other, leader));
    boolean belowTheLeaders = first.from() < log.highWatermark();
    boolean acknowledged =
        first.from() < theirs.highWatermark()
            || (belowTheLeaders && takeover.isEmpty())
            || !clean
            || (!vouchedFor
                && (first.from() <= theirs.extent().startOffset() || row.hasNewDisks(leader)))
            || (first.from() >= log.extent().endOffset() && row.ledLast(leader));
    // One that had lost records in between would have been elected again, in a later epoch.
    boolean ranOn =
        !belowTheLeaders
            || takeover
                .filter(epoch -> epoch.epoch() == theirs.extent().lastEpoch() + 1)
                .isPresent();
    if (!acknowledged && vouchedFor && ranOn && first.from() > theirs.extent().startOffset()) {
      return row.prospect(Outlook.KEPT, Lack.NONE, self);
    }
    Lack lack = !acknowledged ? Lack.SHORTER_TAIL : clean ? Lack.SHORTER : Lack.BEHIND;
    return new Prospect(
        row.name(),
        acknowledged ? Outlook.LOST : Outlook.UNPROVED,
        lack,
        leader,
        List.of(other),
        Optional.of(new Logs.Range(first.from(), lacking.get(lacking.size() - 1).to())));
  }

  private static Prospect worse(Prospect one, Prospect other) {
    return other.outlook().isWorseThan(one.outlook()) ? other : one;
  }
}
