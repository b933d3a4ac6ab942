package dev.kafkaiddoctor.model.deployment;

import dev.kafkaiddoctor.model.Origin;

/**
 * A variable that is meant to set something, and does not.
 *
 * @param meant the name that the image reads
 * @param malformedId whether it is for the cluster ID, and its value is none
 */
public record LostVariable(Origin origin, String meant, Cause cause, boolean malformedId) {
  /** Why it does not arrive. */
  public enum Cause {
    BLANK_IN_NAME,
    OTHER_IMAGES_NAME,
    NOT_A_STRING
  }
}
