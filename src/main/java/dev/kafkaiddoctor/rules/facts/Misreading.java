package dev.kafkaiddoctor.rules.facts;

import dev.kafkaiddoctor.text.Redactor;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Something in a value that a shell or YAML would have interpreted, and Kafka does not. */
public enum Misreading {
  /** The redactor has masked the value of the setting that was joined. */
  JOINED_LINE("the next line", ".*[=: ]" + Pattern.quote(Redactor.MASK), ""),
  QUOTED_VALUE("the quotes", "^[\"'](.*)[\"']$", "$1"),
  INLINE_COMMENT("the # comment", "^(.*?)\\s+#.*", "$1"),
  UNEXPANDED_VARIABLE("the variable", "^~/.*|.*\\$[{A-Za-z].*", "");

  /** Every form has one of these, and nearly no value does. */
  private static final Pattern SIGN = Pattern.compile("[*\"'#$~]");

  private final String what;
  private final Pattern form;
  private final String repair;

  Misreading(String what, String form, String repair) {
    this.what = what;
    this.form = Pattern.compile(form);
    this.repair = repair;
  }

  public static Optional<Misreading> in(String value) {
    return SIGN.matcher(value).find()
        ? Stream.of(values()).filter(kind -> kind.form.matcher(value).matches()).findFirst()
        : Optional.empty();
  }

  public String what() {
    return what;
  }

  /** Empty where only the user knows what was meant. */
  public Optional<String> meant(String value) {
    return Optional.of(form.matcher(value).replaceFirst(repair)).filter(bare -> !bare.isEmpty());
  }
}
