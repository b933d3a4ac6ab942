package dev.kafkaiddoctor.model;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Spreads work on many nodes or files over the cores. */
public final class Cores {
  /** Below this, starting threads costs more than it saves. */
  private static final int WORTHWHILE = 16;

  private Cores() {}

  /** Keeps the order. */
  public static <A, B> List<B> map(Collection<A> items, Function<A, B> work) {
    return (items.size() < WORTHWHILE ? items.stream() : List.copyOf(items).parallelStream())
        .map(work)
        .toList();
  }
}
