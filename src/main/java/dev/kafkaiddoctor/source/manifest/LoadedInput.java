package dev.kafkaiddoctor.source.manifest;

import dev.kafkaiddoctor.model.deployment.BlindSpot;
import dev.kafkaiddoctor.source.InputException;
import dev.kafkaiddoctor.source.SmallFile;
import dev.kafkaiddoctor.source.manifest.compose.ComposeProject;
import dev.kafkaiddoctor.source.manifest.kubernetes.Resources;
import dev.kafkaiddoctor.source.manifest.yaml.SourceFile;
import dev.kafkaiddoctor.source.manifest.yaml.Yaml;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * An input once it is read and parsed. That needs no other input, so several are loaded at once.
 */
sealed interface LoadedInput {
  String STANDARD_INPUT = "<stdin>";

  /** Above this many bytes, a file that a search finds is read only if it declares a server. */
  int LARGE = 256 << 10;

  record Config(Input input, SourceFile file, ByteBuffer content) implements LoadedInput {}

  record Manifest(Input input, SourceFile file, List<Yaml> resources) implements LoadedInput {}

  record Compose(ComposeGrouping.Part part) implements LoadedInput {}

  record Skipped(Optional<BlindSpot> why) implements LoadedInput {}

  record Unreadable(Input input, InputException failure) implements LoadedInput {}

  static LoadedInput of(Input input, Deployments.Options options) {
    try {
      return !input.named()
              && input.path().toFile().length() > LARGE
              && !UnreadFiles.declaresServer(input.path(), options.images())
          ? new Skipped(Optional.empty())
          : read(input, options);
    } catch (IOException failure) {
      return failed(input, InputException.cannotRead(input.name(), failure), options);
    } catch (InputException failure) {
      return failed(input, failure, options);
    }
  }

  /** A search meets broken files that have nothing to do with Kafka. */
  static LoadedInput failed(Input input, InputException failure, Deployments.Options options) {
    return input.named() || UnreadFiles.declaresServer(input.path(), options.images())
        ? new Unreadable(input, failure)
        : new Skipped(Optional.empty());
  }

  private static LoadedInput read(Input input, Deployments.Options options) throws IOException {
    boolean piped = input.name().equals(STANDARD_INPUT);
    byte[] content =
        piped
            ? SmallFile.read(options.standardInput(), SourceFile.LIMIT)
            : SmallFile.read(input.path(), SourceFile.LIMIT);
    SourceFile file = SourceFile.of(input.name(), input.path(), content);
    if (piped && file.text().isBlank()) {
      throw new IOException("it is empty, so the command before the pipe may have failed");
    }
    if (PlainConfig.isOne(file, input.named())) {
      return PlainConfig.isTemplate(file, input.named())
          ? new Skipped(Optional.of(UnreadFiles.ofConfigTemplate(file)))
          : new Config(input, file, ByteBuffer.wrap(content));
    }
    if (input.name().endsWith(".properties")) {
      return new Skipped(Optional.empty());
    }
    try {
      if (!input.name().matches(".*" + UnreadFiles.TEMPLATE_SUFFIX)
          && (input.named() || !UnreadFiles.isChartTemplate(file))) {
        return parse(input, file);
      }
    } catch (InputException malformed) {
      if (input.named() || (!UnreadFiles.isTemplate(file) && UnreadFiles.isMeantToDeploy(file))) {
        throw malformed;
      }
    }
    return new Skipped(UnreadFiles.ofTemplate(file));
  }

  private static LoadedInput parse(Input input, SourceFile file) {
    boolean forCompose = file.text().startsWith("services:") || file.text().contains("\nservices:");
    List<Yaml> documents = forCompose ? Yaml.withUniqueKeys(file) : Yaml.documents(file);
    List<Yaml> resources = Resources.in(documents);
    if (!resources.isEmpty()) {
      return new Manifest(input, file, resources);
    }
    return documents.stream()
        .filter(ComposeProject::isCompose)
        .findFirst()
        .<LoadedInput>map(
            first ->
                new Compose(
                    new ComposeGrouping.Part(
                        first, input.named(), forCompose ? documents : List.of())))
        .orElseGet(() -> new Skipped(UnreadFiles.ofOtherKind(file, input.named())));
  }
}
