package dev.kafkaiddoctor.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kafkaiddoctor.lab.Doctor;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.lab.JsonReport;
import dev.kafkaiddoctor.lab.KafkaNode;
import dev.kafkaiddoctor.lab.KafkaRelease;
import dev.kafkaiddoctor.lab.Lab;
import dev.kafkaiddoctor.lab.Run;
import dev.kafkaiddoctor.lab.ZooKeeperNode;
import dev.kafkaiddoctor.model.StartConditions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Generated nodes against real starts. The oracle profile runs many more of them. */
class RealStartsIT {
  private static final int STATES = Integer.getInteger("oracle.starts", 6);

  private static final int FIRST = Integer.getInteger("oracle.first", 1);

  private static final Pattern SUBJECT =
      Pattern.compile("/[\\w./+-]*\\w|[\\w.-]*\\w(?::\\d{4,5})?");

  @AutoClose private final Lab lab = new Lab();
  private final Map<String, KafkaNode> controllers = new ConcurrentHashMap<>();
  private final Props props = new Props(lab.folder());
  private ZooKeeperNode zooKeeper;

  static Stream<String> releases() {
    return KafkaRelease.ALL.stream()
        .filter(release -> release.startsWith(System.getProperty("oracle.release", "")));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void willStartIsWhatKafkaThenDoes(String version) throws Exception {
    Tally tally = new Tally();
    ExecutorService pool = Executors.newFixedThreadPool(3);
    try {
      for (Future<Boolean> run :
          pool.invokeAll(
              seeds(version)
                  .mapToObj(seed -> (Callable<Boolean>) () -> compare(version, seed, tally))
                  .toList())) {
        run.get();
      }
    } finally {
      pool.shutdownNow();
    }
    tally.assertAgreement("Real starts of Kafka " + version);
  }

  /** The first seeds, and each one on which the doctor has ever been wrong. */
  private static IntStream seeds(String version) {
    IntStream kept =
        Io.read(Path.of("src/test/resources/oracle-seeds.txt"))
            .lines()
            .filter(line -> line.startsWith(version + " "))
            .mapToInt(line -> Integer.parseInt(line.split(" ", 3)[1]));
    return IntStream.concat(IntStream.range(FIRST, FIRST + STATES), kept.filter(seed -> FIRST == 1))
        .distinct();
  }

  private boolean compare(String version, int seed, Tally tally) throws Exception {
    NodeState state = NodeStates.generate(ReleaseConfig.of(version), seed, true);
    KafkaNode node = lab.node(version, state.id);
    try (AutoCloseable staged = props.stage(state, node, authority(version, state))) {
      List<String> arguments =
          new ArrayList<>(List.of("server.properties", "--timeout=60s", "--format=json"));
      state.declaredId.ifPresent(id -> arguments.add("--cluster-id=" + id));
      Map<String, String> variables =
          Map.of(
              "KAFKA_HOME",
              node.release().home().toString(),
              "KAFKA_OPTS",
              state.filled(state.jvmOptions));
      JsonReport report =
          Doctor.run(node.folder(), variables, new byte[0], arguments.toArray(String[]::new))
              .report();

      Optional<String> formatLog = state.declaredId.flatMap(id -> formatFailure(node, id));
      node.jvmOptions(RealStart.KAFKAS_HEAP + " " + state.filled(state.jvmOptions));
      Optional<String> refusal =
          formatLog
              .map(log -> "the format step: " + RealStart.complaint(log))
              .or(() -> RealStart.failure(node));
      assertThat(report.toString()).doesNotContain("SEKRET");
      if (report.willStart().equals("null")) {
        tally.addOpen("seed " + seed, state, refusal, report);
        return true;
      }
      tally.add(
          "seed " + seed,
          state,
          refusal,
          report.willStart().equals(Boolean.toString(refusal.isEmpty())),
          report);
      if (refusal.isPresent() && report.willStart().equals("false")) {
        byte[] log = formatLog.orElseGet(node::log).getBytes(UTF_8);
        JsonReport explained =
            Doctor.run(node.folder(), Map.of(), log, "explain", "--format=json").report();
        assertThat(explained.toString()).doesNotContain("SEKRET");
        tally.addExplanation(
            "seed " + seed,
            subjects(report, state, version),
            subjects(explained, state, version),
            explained);
      }
    }
    return true;
  }

  /**
   * The settings, paths, addresses, classes and declared ID in the summaries and the evidence of a
   * report's errors. Its advice does not count, and a meta.properties counts with or without its
   * directory.
   */
  private static Set<String> subjects(JsonReport report, NodeState state, String version) {
    String said =
        report.findings().stream()
            .filter(finding -> finding.get("severity").asText().equals("error"))
            .map(finding -> finding.get("summary") + " " + finding.get("evidence"))
            .collect(joining(" "));
    if (report.errors().stream().anyMatch(code -> code.startsWith("cluster-id-"))) {
      said += report.json().get("claims");
    }
    Set<String> subjects = new TreeSet<>();
    if (report.errors().contains("cluster-id-invalid")) {
      state.declaredId.filter(said::contains).ifPresent(subjects::add);
    }
    SUBJECT
        .matcher(said)
        .results()
        .map(MatchResult::group)
        .forEach(
            word -> {
              String plain = StartConditions.withoutListener(word);
              if (word.startsWith("/")) {
                // The node's folder is in every path, and its config is where every setting is.
                Stream.of(word.replaceFirst(".*/\\d+-node\\d+/?", "").split("/", 0))
                    .filter(
                        name ->
                            !name.isEmpty()
                                && !name.equals("server.properties")
                                && word.contains("-node"))
                    .forEach(name -> subjects.add("/" + name));
              } else if (word.equals("meta.properties")) {
                subjects.add("/" + word);
              } else if (ReleaseConfig.of(version).keys.containsKey(plain)
                  || word.equals("java.security.auth.login.config")
                  || word.matches(".*:\\d+|.*\\.[A-Z]\\w*(?<!Exception)")) {
                subjects.add(plain);
              }
            });
    return subjects;
  }

  private static Optional<String> formatFailure(KafkaNode node, String id) {
    Run format =
        Run.of(
            node.folder(),
            node.release().tool("kafka-storage"),
            "format",
            "--cluster-id=" + id,
            "--config=server.properties",
            "--ignore-formatted");
    return format.exit() == 0 ? Optional.empty() : Optional.of(format.out() + format.err());
  }

  private synchronized String authority(String version, NodeState state) {
    if (state.roles.isEmpty()) {
      zooKeeper = zooKeeper == null ? lab.zooKeeper().start() : zooKeeper;
      return zooKeeper.putClusterId("/" + state.id, state.authorityId).address() + "/" + state.id;
    }
    return state.roles.equals("broker")
        ? controllers
            .computeIfAbsent(
                state.authorityId,
                id -> lab.controller(version, NodeStates.CONTROLLER_ID, id).start())
            .controllerAddress()
        : "";
  }
}
