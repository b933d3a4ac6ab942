package dev.kafkaiddoctor.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a file that should be small, without trusting it to be. */
public final class SmallFile {
  public static final int MEBIBYTE = 1 << 20;

  /** The file is past its limit. */
  public static final class TooLargeException extends IOException {
    TooLargeException(int limit) {
      super("it is larger than " + limit / MEBIBYTE + " MiB");
    }
  }

  private SmallFile() {}

  public static byte[] read(Path file, int limit) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (attributes.size() > limit) {
      throw new TooLargeException(limit);
    }
    if (attributes.isRegularFile() && attributes.size() > 0) {
      return Files.readAllBytes(file);
    }
    // A pipe, a device and the files of /proc do not know their size.
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, limit);
    }
  }

  public static byte[] read(InputStream in, int limit) throws IOException {
    byte[] content = in.readNBytes(limit + 1);
    if (content.length > limit) {
      throw new TooLargeException(limit);
    }
    return content;
  }

  /** For files that are only hints, such as those of /proc: any failure means no hint. */
  public static Optional<String> hint(Path file) {
    try {
      return Files.isRegularFile(file)
          ? Optional.of(new String(read(file, 16 * MEBIBYTE), UTF_8))
          : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  /** Rejects a folder that the user named and that cannot be listed. */
  public static Path requireListable(Path folder) {
    try (DirectoryStream<Path> listable = Files.newDirectoryStream(folder)) {
      return folder;
    } catch (IOException failure) {
      throw InputException.cannotRead(folder, failure);
    }
  }

  /** A folder's entries in order, or none where it cannot be listed. */
  public static List<Path> entries(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException | UncheckedIOException unreadable) {
      return List.of();
    }
  }
}
