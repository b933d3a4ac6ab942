package dev.kafkaiddoctor.oracle.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kafkaiddoctor.lab.Cases;
import dev.kafkaiddoctor.lab.Io;
import dev.kafkaiddoctor.oracle.cluster.Topology.Mode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Every file of a node but its segments, damaged in every way, against the start that follows. */
class DamagedFiles extends Trials {
  private static final Map<String, UnaryOperator<String>> DAMAGES =
      Map.of(
          "emptied", content -> "",
          "cut", content -> content.substring(0, content.length() / 2),
          "garbled",
              content ->
                  content.substring(0, content.length() / 2)
                      + "J"
                      + content.substring(content.length() / 2 + 1),
          "not UTF-8",
              content ->
                  content.substring(0, content.length() / 3)
                      + "\u00e9"
                      + content.substring(content.length() / 3 + 1),
          "padded", content -> content + "\0".repeat(24));

  @Cases(oracle = {DYNAMIC_4, STATIC_4, STATIC_3_9, STATIC_3_6})
  void noneMakesTheDoctorWrong(String version, Mode mode) {
    assertThat(wrongAnswers(version, mode, ".*(?<!\\.log)")).isEmpty();
  }

  @Cases(
      always = STATIC_3_9,
      oracle = {DYNAMIC_4, STATIC_3_6})
  void theSmallFilesBesideTheMetadataLogAreReadToo(String version, Mode mode) {
    String paths =
        ".*(\\.checkpoint|metadata-0/(leader-epoch-checkpoint|partition.metadata|quorum-state))";

    assertThat(wrongAnswers(version, mode, paths)).isEmpty();
  }

  private List<String> wrongAnswers(String version, Mode mode, String paths) {
    begin(Topology.of(version, mode, 1, 1).withCombinedRoles())
        .withRecordsOn(Map.of("index.interval.bytes", "1"), 1)
        .write(2)
        .stop(1);
    trial.start(1);
    Host host = trial.write(2).host(1);
    trial.stop(1);
    Runnable putBack = host.checkpoint();
    putBack.run();
    List<Path> files =
        Io.walk(host.logDirs().get(0)).stream()
            .filter(
                file ->
                    Files.isRegularFile(file)
                        && file.toFile().length() > 1
                        && file.toString().matches(paths))
            .toList();
    assertThat(files).isNotEmpty();
    List<String> wrong = new ArrayList<>();
    for (Path file : files) {
      DAMAGES.forEach(
          (name, damage) -> {
            Io.write(file, damage.apply(Io.read(file)));
            Start start = trial.referee.start(host);
            boolean wronglyStopped = start.report.willStart().equals("false") && host.isRunning();
            if (start.verdict() == Verdict.WRONG_SAFE || wronglyStopped) {
              wrong.add(host.logDirs().get(0).relativize(file) + " " + name + ": " + start);
            }
            host.node.kill();
            putBack.run();
          });
    }
    return wrong;
  }
}
