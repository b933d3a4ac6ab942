package dev.kafkaiddoctor.explain;

import java.util.List;
import java.util.Optional;

/**
 * Something that Kafka, its clients or its images' entry scripts write to a log. See {@link
 * KnownMessages}.
 *
 * @param wordings each release's, the fullest first, since a later one also catches a line that was
 *     cut. {@code {name}} stands for a value; at either end it is one word. A final {@code $} is
 *     the end of the line.
 * @param yieldsTo the messages that say the same better
 * @param until the {@link Role#RECOVERY} that makes it history, as a good start does
 * @param vague whether it gives way to any message that is not
 * @param lasting whether it still does harm where the process starts all the same
 * @param holdsUpStart whether a retry keeps a node from starting for as long as it lasts
 * @param needs what the line must name for it to count: an address, a file or a setting
 * @param fromClient whether the first host:port on the line is the address that a client dialled
 */
public record LogMessage(
    String name,
    Role role,
    List<String> wordings,
    List<String> yieldsTo,
    Optional<String> until,
    boolean vague,
    boolean lasting,
    boolean holdsUpStart,
    Optional<String> needs,
    boolean fromClient) {
  /** The part that a message plays in the story of a start. */
  public enum Role {
    /** A process or an entry script begins. */
    LAUNCH,
    STARTED,
    /** A start is given up. The reason follows. */
    FATAL,
    /** The same, as the process's last words. */
    EXIT,
    /** An error of no known kind. It counts only where nothing routine follows it. */
    ERROR,
    /** An error that a healthy process logs too. */
    HARMLESS,
    /** An ordinary line, which shows that the process went on. */
    ROUTINE,
    FAILURE,
    /** A failure before the server's own process, which may be launched all the same. */
    FORMAT_FAILURE,
    /** The process is ended from outside. It counts where no failure came first. */
    KILL,
    /** A node's complaint about another, which is common while either starts or stops. */
    RETRY,
    /** A complaint that is repeated while it lasts. */
    SYMPTOM,
    /** Harm to data, which a good start does not undo. */
    DAMAGE,
    /** The end of some complaints, such as a client's first metadata. */
    RECOVERY,
    /** A fact that tells a failure's meanings apart. */
    CLUE,
    /** A clue that counts only after a failure. */
    TRACE,
    /** A kind of exception. The deepest in its trace gives an unknown failure a meaning. */
    ROOT;

    public boolean isTrouble() {
      return this == FAILURE
          || this == FORMAT_FAILURE
          || this == KILL
          || this == DAMAGE
          || isComplaint();
    }

    public boolean isClue() {
      return this == CLUE || this == TRACE || this == ROOT;
    }

    public boolean givesUp() {
      return this == FATAL || this == EXIT;
    }

    public boolean isComplaint() {
      return this == RETRY || this == SYMPTOM;
    }
  }

  /** Fails for a name that no message has, so that a typo cannot pass for "no". */
  public boolean is(String other) {
    assert KnownMessages.named(other).name.equals(other);
    return name.equals(other);
  }

  public boolean yieldsTo(LogMessage other) {
    return yieldsTo.contains(other.name);
  }
}
