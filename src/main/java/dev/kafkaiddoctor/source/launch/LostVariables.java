package dev.kafkaiddoctor.source.launch;

import dev.kafkaiddoctor.kafka.ClusterId;
import dev.kafkaiddoctor.model.FormatStep;
import dev.kafkaiddoctor.model.Keys;
import dev.kafkaiddoctor.model.deployment.LostVariable;
import dev.kafkaiddoctor.model.deployment.LostVariable.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the variables that are meant for a setting which the doctor keeps, and do not arrive. */
final class LostVariables {
  private static final List<String> CLUSTER_ID =
      List.of("CLUSTER_ID", "KAFKA_CLUSTER_ID", "KAFKA_KRAFT_CLUSTER_ID");
  private static final Pattern PREFIX = Pattern.compile("KAFKA_(CFG_)?");

  private LostVariables() {}

  static List<LostVariable> of(Variables variables, KafkaImage image, EntryScript.Result launch) {
    List<LostVariable> lost = new ArrayList<>();
    variables
        .known()
        .forEach(
            (written, setting) -> {
              String name = written.strip();
              meantAs(name, image)
                  .ifPresent(
                      meant -> {
                        boolean malformed =
                            CLUSTER_ID.contains(name) && !new ClusterId(setting.value()).isUuid();
                        Consumer<Cause> note =
                            cause ->
                                lost.add(
                                    new LostVariable(setting.origin(), meant, cause, malformed));
                        if (!name.equals(written)) {
                          note.accept(Cause.BLANK_IN_NAME);
                        } else if (variables.isUnquoted(name)) {
                          note.accept(Cause.NOT_A_STRING);
                        } else if (!name.equals(meant)
                            && !setting.value().isEmpty()
                            && !arrives(name, launch)
                            && variables.lookUp(meant).isEmpty()) {
                          note.accept(Cause.OTHER_IMAGES_NAME);
                        }
                      });
            });
    return lost;
  }

  private static Optional<String> meantAs(String name, KafkaImage image) {
    if (CLUSTER_ID.contains(name)) {
      return image.clusterIdVariables().stream().findFirst();
    }
    Matcher prefix = PREFIX.matcher(name);
    return prefix.lookingAt()
            && Keys.isKept(keyOf(name))
            && !keyOf(name).equals(Keys.PORT)
            && !image.prefix().isEmpty()
        ? Optional.of(image.prefix() + name.substring(prefix.end()))
        : Optional.empty();
  }

  private static boolean arrives(String name, EntryScript.Result launch) {
    if (CLUSTER_ID.contains(name)) {
      boolean isKraft = launch.settings().settings().containsKey(Keys.PROCESS_ROLES);
      return !isKraft
          || launch.unknownClusterId().isPresent()
          || launch
              .formatStep()
              .flatMap(FormatStep::clusterId)
              .filter(id -> id.origin().isInFile())
              .isPresent();
    }
    return UnknownSettings.isDeclared(launch.settings(), keyOf(name));
  }

  private static String keyOf(String name) {
    return PREFIX.matcher(name).replaceFirst("").toLowerCase(Locale.ROOT).replace('_', '.');
  }
}
