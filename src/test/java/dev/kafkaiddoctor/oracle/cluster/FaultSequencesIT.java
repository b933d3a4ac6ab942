package dev.kafkaiddoctor.oracle.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded clusters and faults against safeToStart. The oracle profile runs many more of them. */
class FaultSequencesIT {
  /** Such as 1-300, or 17,42. */
  private static final String SEEDS = System.getProperty("oracle.sequences", "1-4");

  private static final int ENOUGH_FOR_A_RATE = 500;
  private static final int AT_ONCE = Integer.getInteger("oracle.parallel", 8);

  @Test
  void safeToStartIsWhatKafkaThenDoes() throws InterruptedException {
    Scoreboard board = new Scoreboard(Story.FOLDER);
    ExecutorService pool = Executors.newFixedThreadPool(AT_ONCE);
    seeds().forEach(seed -> pool.execute(() -> run(seed, board, true)));
    pool.shutdown();
    assertThat(pool.awaitTermination(6, TimeUnit.HOURS)).isTrue();

    System.out.println(board);
    assertThat(board.broken()).isEmpty();
    assertThat(board.seedsWith(Verdict.WRONG_SAFE))
        .as("wrong safe; see %s", Story.FOLDER)
        .isEmpty();
    if (board.starts() >= ENOUGH_FOR_A_RATE) {
      assertThat(board.percentCannotTell())
          .as("cannot tell with every other server up, in percent")
          .isLessThan(5);
      assertThat(board.percentOfClustersUntold())
          .as("cannot tell of a whole cluster, in percent")
          .isLessThan(5);
      assertThat(board.percentWronglyRefused()).as("wrong refusals, likewise").isLessThan(2);
      assertThat(board.percentOfRecordsBack()).as("records back").isGreaterThanOrEqualTo(98);
    }
    assertThat(board.seedsWithRecovery(one -> one.outcome() == Recovery.Outcome.FAILED))
        .as("failed recoveries")
        .isEmpty();
    assertThat(
            board.seedsWithRecovery(
                one -> one.outcome() == Recovery.Outcome.APPLIED && one.back() < one.held()))
        .as("recoveries that left records behind, though nobody had accepted a loss")
        .isEmpty();
    assertThat(board.seedsWithRecovery(one -> !one.faults().isEmpty()))
        .as("recoveries with other faults")
        .isEmpty();
    assertThat(board.seedsWith(Verdict.RIGHT_SAFE)).isNotEmpty();
  }

  private static void run(int seed, Scoreboard board, boolean mayRetry) {
    try (FaultSequence sequence = new FaultSequence(seed)) {
      try {
        sequence.run();
      } catch (RuntimeException | AssertionError failure) {
        if (mayRetry && sequence.referee.starts().isEmpty()) {
          // The doctor was not asked yet: on a busy machine, a new cluster can miss its own
          // timeouts.
          sequence.cluster.killAll();
          run(seed, board, false);
          return;
        }
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        sequence.story.tell("broken off: " + trace);
        board.addBroken(seed, failure);
      }
      sequence.story.tell("the end");
      board.add(seed, sequence.referee.starts(), sequence.coldStarts, sequence.recoveries);
    }
  }

  private static List<Integer> seeds() {
    return Stream.of(SEEDS.split(","))
        .map(range -> Stream.of(range.split("-")).map(Integer::valueOf).toList())
        .flatMap(ends -> IntStream.rangeClosed(ends.get(0), ends.get(ends.size() - 1)).boxed())
        .toList();
  }
}
