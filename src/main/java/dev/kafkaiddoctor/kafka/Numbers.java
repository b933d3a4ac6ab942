package dev.kafkaiddoctor.kafka;

import java.util.Optional;

/** Numbers as Kafka reads them from text: decimal, 32 bits, and no trimming. */
public final class Numbers {
  private Numbers() {}

  public static Optional<Double> parseFraction(String text) {
    try {
      return Optional.of(Double.parseDouble(text));
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }

  public static Optional<Integer> parse(String text) {
    try {
      return Optional.of(Integer.parseInt(text));
    } catch (NumberFormatException notANumber) {
      return Optional.empty();
    }
  }
}
