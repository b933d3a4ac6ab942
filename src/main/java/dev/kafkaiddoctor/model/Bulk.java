package dev.kafkaiddoctor.model;

/**
 * A replica's segments, as retention by size and the cleaner see them. What is not known is -1.
 *
 * @param cleanedUpTo the cleaner's checkpoint
 * @param thinned whether two segments do not join up, where the cleaner may have left them so
 * @param dirty whether most of the closed segments lie beyond that checkpoint, which is when a
 *     cleaner takes a log on
 */
public record Bulk(
    long bytes, long firstSegment, long cleanedUpTo, boolean thinned, boolean dirty, Front front) {
  public static final Bulk UNKNOWN = new Bulk(-1, -1, -1, false, false);

  public Bulk(long bytes, long firstSegment, long cleanedUpTo, boolean thinned, boolean dirty) {
    this(bytes, firstSegment, cleanedUpTo, thinned, dirty, Front.UNKNOWN);
  }

  /** Whether Kafka deletes the first segment under this limit. */
  public boolean isAbove(long limit) {
    return firstSegment > 0 && bytes > firstSegment && bytes - firstSegment >= limit;
  }

  /** Whether a broker that had run with this limit would have deleted segments long before. */
  public boolean isFarAbove(long limit) {
    return bytes > 0 && bytes / 2 - firstSegment > limit;
  }
}
