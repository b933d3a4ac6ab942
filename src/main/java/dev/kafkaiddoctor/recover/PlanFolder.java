package dev.kafkaiddoctor.recover;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.kafkaiddoctor.report.Report;
import dev.kafkaiddoctor.report.Severity;
import dev.kafkaiddoctor.report.format.TextRenderer;
import dev.kafkaiddoctor.source.InputException;
import dev.kafkaiddoctor.source.JsonBinding;
import dev.kafkaiddoctor.source.Reasons;
import dev.kafkaiddoctor.source.SmallFile;
import dev.kafkaiddoctor.source.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The folder of --output: the plan, its page, and what an apply adds. */
public record PlanFolder(Path path) {
  private static final int PAGE_WIDTH = 120;

  public Path planFile() {
    return path.resolve("plan.json");
  }

  public Path pageFile() {
    return path.resolve("plan.txt");
  }

  public Path journal() {
    return path.resolve("journal");
  }

  /** Where the donor's metadata log waits for the controllers, which may be on other hosts. */
  public Path donorLog() {
    return path.resolve("metadata-log");
  }

  /** The backup that the plan restores. */
  public Path backup() {
    return path.resolve("backup");
  }

  /** An older plan must not outlive a refusal, but one that was applied is the only way back. */
  public void clear(Optional<Path> givenBackup) {
    if (SmallFile.entries(journal()).stream().anyMatch(file -> file.toString().endsWith(".json"))) {
      throw new InputException(
          path
              + " holds a plan that was applied, wholly or in part. Name another folder, or undo"
              + " that plan first.");
    }
    try {
      if (Files.exists(planFile()) && !isPlan(header())) {
        throw new InputException(
            planFile() + " exists, and is no recovery plan. Name another folder.");
      }
      if (Files.exists(backup())
          && (!hasCopiedTheBackup()
              || (givenBackup.filter(Files::exists).isPresent()
                  && Files.isSameFile(givenBackup.get(), backup())))) {
        throw new InputException(
            "A plan in " + path + " would replace " + backup() + ". Name another folder.");
      }
      if (Files.deleteIfExists(planFile())) {
        Files.deleteIfExists(pageFile());
        Files.deleteIfExists(backup());
      }
    } catch (IOException failure) {
      throw new InputException("Cannot write in " + path + ": " + Reasons.of(failure) + ".");
    }
  }

  private boolean hasCopiedTheBackup() {
    return Files.exists(planFile())
        && read().metadata().filter(RecoveryPlan.Metadata::fromBackup).isPresent();
  }

  /** The plan comes last, so that there is none without its page. */
  public void write(RecoveryPlan plan, BiConsumer<Path, String> atomically) {
    create();
    Report page = PlanPage.of(plan, this, Integer.MAX_VALUE);
    atomically.accept(
        pageFile(),
        new TextRenderer(PAGE_WIDTH, false, true).render(page, page.status(Severity.ERROR)));
    atomically.accept(planFile(), JsonBinding.write(plan));
  }

  public void create() {
    try {
      Files.createDirectories(path);
    } catch (IOException failure) {
      throw new InputException("Cannot make the folder " + path + ": " + Reasons.of(failure) + ".");
    }
  }

  public RecoveryPlan read() {
    try {
      Header header = header();
      if (!isPlan(header)) {
        throw new InputException(planFile() + " is no recovery plan, or is damaged.");
      }
      if (header.formatVersion == 1) {
        return JsonBinding.read(
            Text.of(Files.readAllBytes(planFile())), PlanFolder::upgrade, RecoveryPlan.class);
      }
      if (header.formatVersion != RecoveryPlan.FORMAT_VERSION) {
        throw new InputException(
            "%s has format %d, and this release reads up to %d. Use the release that made it."
                .formatted(planFile(), header.formatVersion, RecoveryPlan.FORMAT_VERSION));
      }
      return JsonBinding.read(Text.of(Files.readAllBytes(planFile())), RecoveryPlan.class);
    } catch (JsonProcessingException damaged) {
      throw new InputException(planFile() + " is damaged: " + Reasons.of(damaged) + ".");
    } catch (IOException failure) {
      throw InputException.cannotRead(planFile(), failure);
    }
  }

  /** Format 1 promised only where each partition ends. */
  private static void upgrade(JsonNode plan) {
    if (plan.path("metadata") instanceof ObjectNode metadata) {
      metadata.put("fromBackup", false).putArray("repairs");
    }
    plan.findParents("text").stream()
        .filter(step -> step.has("argv"))
        .forEach(step -> ((ObjectNode) step).putArray("lines"));
    plan.findParents("partitions").forEach(topic -> ((ObjectNode) topic).putArray("later"));
    plan.path("topics")
        .findParents("why")
        .forEach(
            partition -> ((ObjectNode) partition).put("startOffset", -1).put("gapless", false));
    plan.path("parts")
        .findParents("moves")
        .forEach(rename -> ((ObjectNode) rename).put("ifPresent", false));
  }

  private record Header(String format, int formatVersion) {}

  private static boolean isPlan(Header header) {
    return header.format.equals(RecoveryPlan.FORMAT);
  }

  private Header header() throws IOException {
    try {
      return requireNonNullElse(
          JsonBinding.read(Text.of(Files.readAllBytes(planFile())), Header.class),
          new Header("", 0));
    } catch (JsonProcessingException somethingElse) {
      return new Header("", 0);
    }
  }
}
