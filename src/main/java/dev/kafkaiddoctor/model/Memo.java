package dev.kafkaiddoctor.model;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What was worked out from an immutable value, which every rule would otherwise work out again. It
 * is no part of that value, so all memos are equal.
 */
public final class Memo {
  private final Map<Object, Object> answers = new ConcurrentHashMap<>();

  /** One key must always stand for one question. A question may ask others. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  <S, T> T get(Object key, S subject, Function<S, T> question) {
    T answer = (T) answers.get(key);
    if (answer == null) {
      answer = question.apply(subject);
      answers.put(key, answer);
    }
    return answer;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Memo;
  }

  @Override
  public int hashCode() {
    return 0;
  }

  @Override
  public String toString() {
    return "";
  }
}
