package dev.kafkaiddoctor.source.read.kraft;

import static java.util.stream.Collectors.toCollection;

import dev.kafkaiddoctor.kafka.KafkaUuid;
import dev.kafkaiddoctor.kafka.LogFileNames;
import dev.kafkaiddoctor.model.Observed;
import dev.kafkaiddoctor.model.QuorumState;
import dev.kafkaiddoctor.source.Json;
import dev.kafkaiddoctor.source.Reasons;
import dev.kafkaiddoctor.source.SmallFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads quorum-state. Its clusterId field is always empty, so it says nothing of identity. */
public final class QuorumStateFile {
  private static final String NAME = LogFileNames.QUORUM_STATE;

  /** The fields that Kafka insists on, by data_version. */
  private static final List<List<String>> FIELDS =
      List.of(
          List.of(
              "clusterId", "leaderId", "leaderEpoch", "votedId", "appliedOffset", "currentVoters"),
          List.of("leaderId", "leaderEpoch", "votedId", "votedDirectoryId"));

  private QuorumStateFile() {}

  public static Observed<QuorumState> read(Path folder, String shownFolder) {
    Path file = folder.resolve(NAME);
    String shown = shownFolder + "/" + NAME;
    if (!Files.isRegularFile(file)) {
      return Files.notExists(file) ? Observed.absent() : Observed.notAsked();
    }
    try {
      Optional<Json> state = Json.parse(SmallFile.read(file, SmallFile.MEBIBYTE));
      Optional<Integer> version =
          state
              .flatMap(json -> json.get("data_version").integer())
              .filter(number -> number >= 0 && number < FIELDS.size());
      if (version.isEmpty()) {
        return damaged(shown, "is empty, or is not the JSON that Kafka writes", false);
      }
      Optional<String> missing = missingField(state.orElseThrow(), version.get());
      if (missing.isPresent()) {
        return damaged(shown, "has no valid " + missing.get(), true);
      }
      Set<Integer> voters =
          state.get().get("currentVoters").items().stream()
              .flatMap(voter -> voter.get("voterId").integer().stream())
              .collect(toCollection(TreeSet::new));
      return Observed.seen(
          new QuorumState(
              shown,
              state.get().get("leaderEpoch").integer().orElse(0),
              state.get().get("leaderId").integer().filter(id -> id >= 0),
              voters,
              Optional.empty(),
              false));
    } catch (IOException failure) {
      return Observed.unavailable(Reasons.of(failure), "run as the broker's user, or as root");
    }
  }

  private static Optional<String> missingField(Json state, int version) {
    if (state.get("currentVoters").items().stream()
        .anyMatch(voter -> !voter.get("voterId").isPresent())) {
      return Optional.of("voterId");
    }
    if (state
        .get("votedDirectoryId")
        .text()
        .filter(id -> KafkaUuid.parse(id).isEmpty())
        .isPresent()) {
      return Optional.of("votedDirectoryId");
    }
    return FIELDS.get(version).stream()
        .filter(field -> !state.fields().containsKey(field))
        .findFirst();
  }

  private static Observed<QuorumState> damaged(String path, String how, boolean fatal) {
    return Observed.seen(
        new QuorumState(path, 0, Optional.empty(), Set.of(), Optional.of(how), fatal));
  }
}
