package dev.kafkaiddoctor.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Future;

/** A started command. Closing it ends the command and its children. */
public final class Running implements AutoCloseable {
  private static final int LONGEST_COMPLAINT = 400;
  private static final int MOST_COMPLAINTS = 20;

  /** A child that the command left running may keep standard error open for ever. */
  private static final Duration LAST_WORDS = Duration.ofMillis(300);

  /**
   * Podman has no daemon: if it is killed while it unmounts a container, that container no longer
   * starts. So a command is left to finish, and even one that is given up gets this long.
   */
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(1);

  private final Process process;
  private final Deque<String> lastComplaints = new ConcurrentLinkedDeque<>();
  private final Future<Boolean> complaints;

  Running(Process process) {
    this.process = process;
    this.complaints = Deadline.start(this::keepLastComplaints);
  }

  public OutputStream input() {
    return process.getOutputStream();
  }

  public InputStream output() {
    return process.getInputStream();
  }

  /** Lets a command that waits on its input end. */
  public void endInput() {
    try {
      input().close();
    } catch (IOException ended) {
      // It has ended by itself.
    }
  }

  /** Reads some of the output, and leaves the command running. */
  public <T> T read(Deadline deadline, Subprocess.Output<T> output) {
    return await(
        () -> {
          try {
            return output.read(process.getInputStream());
          } catch (IOException failure) {
            throw new CommandException(Reasons.of(failure));
          }
        },
        deadline);
  }

  /** Waits for the command's end, and throws its last complaint if it failed. */
  public void awaitSuccess(Deadline deadline) {
    int status = await(process::waitFor, deadline);
    if (status != 0) {
      Deadline.after(LAST_WORDS).await(complaints);
      throw new CommandException(status, List.copyOf(lastComplaints));
    }
  }

  <T> T finish(byte[] input, Deadline deadline, Subprocess.Output<T> output) {
    // A command that does not take its input says why through its status.
    Future<?> unused =
        Deadline.start(
            () -> {
              try (OutputStream to = input()) {
                to.write(input);
                return true;
              }
            });
    T result =
        read(
            deadline,
            in -> {
              try (in) {
                try {
                  return output.read(in);
                } finally {
                  discardRest(in);
                }
              }
            });
    awaitSuccess(deadline);
    return result;
  }

  /** The limit keeps a folder that was taken for a file from being sent whole. */
  private static void discardRest(InputStream in) throws IOException {
    try {
      in.skipNBytes(Subprocess.LARGEST_OUTPUT);
    } catch (EOFException expected) {
      // The command has said all that it had to say.
    }
  }

  private boolean keepLastComplaints() {
    try (BufferedReader lines = process.errorReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (!line.isBlank() && !line.matches("(See|Run) '.* --help'.*")) {
          String said = line.strip().replaceFirst("\\.$", "");
          // A program that wraps its errors puts the cause last.
          lastComplaints.add(
              said.length() <= LONGEST_COMPLAINT
                  ? said
                  : said.substring(0, LONGEST_COMPLAINT / 4)
                      + " ... "
                      + said.substring(said.length() - LONGEST_COMPLAINT * 3 / 4));
          if (lastComplaints.size() > MOST_COMPLAINTS) {
            lastComplaints.remove();
          }
        }
      }
      return true;
    } catch (IOException closed) {
      return false;
    }
  }

  private static <T> T await(Callable<T> work, Deadline deadline) {
    Optional<T> result = deadline.await(Deadline.start(work));
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    return result.orElseThrow(() -> new CommandException(deadline.noAnswer()));
  }

  /** Compose is a child of docker, and would otherwise go on making containers. */
  @Override
  public void close() {
    process.onExit().completeOnTimeout(process, TIME_TO_FINISH.toMillis(), MILLISECONDS).join();
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
