import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Lists what belongs in the class cache, for {@code java -Xshare:dump}: every class and lambda of
 * the doctor, and what real runs loaded of the libraries and the JDK. Nothing is run for it, so the
 * list is the same at every build.
 */
final class ClassList {
  private static final String[] REFERENCE_KINDS = {
    "Virtual", "Static", "Special", "Special", "Interface"
  };

  private final Set<String> classes = new TreeSet<>();

  /** A lambda is cached once for each time that it is listed, and each call site takes its own. */
  private final List<String> linkage = new ArrayList<>();

  /** Takes the doctor's jar, the recorded list, and the file to write. */
  public static void main(String[] args) throws IOException {
    ClassList list = new ClassList();
    for (String line : Files.readAllLines(Path.of(args[1]))) {
      (line.startsWith("@") ? list.linkage : list.classes).add(line);
    }
    try (ZipFile jar = new ZipFile(args[0])) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("dev/kafkaiddoctor/.*\\.class")) {
          list.add(new ClassReader(jar.getInputStream(entry)));
        }
      }
    }
    Files.writeString(
        Path.of(args[2]),
        String.join("\n", list.classes)
            + "\n"
            + String.join("\n", list.linkage.stream().sorted().toList())
            + "\n");
  }

  private void add(ClassReader reader) {
    classes.add(reader.getClassName());
    MethodVisitor lambdas =
        new MethodVisitor(Opcodes.ASM9) {
          @Override
          public void visitInvokeDynamicInsn(
              String name, String type, Handle bootstrap, Object... arguments) {
            if (bootstrap.getName().equals("metafactory")) {
              addLambda(reader.getClassName(), name, type, arguments);
            }
          }
        };
    reader.accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            return lambdas;
          }
        },
        ClassReader.SKIP_DEBUG);
  }

  /** The line that the JVM itself writes for a lambda under -XX:DumpLoadedClassList. */
  private void addLambda(String caller, String name, String type, Object[] arguments) {
    Handle body = (Handle) arguments[1];
    String kind =
        (body.getTag() == Opcodes.H_NEWINVOKESPECIAL ? "REF_newInvoke" : "REF_invoke")
            + REFERENCE_KINDS[body.getTag() - Opcodes.H_INVOKEVIRTUAL];
    linkage.add(
        String.join(
            " ",
            "@lambda-proxy",
            caller,
            name,
            type,
            arguments[0].toString(),
            kind,
            body.getOwner(),
            body.getName(),
            body.getDesc(),
            arguments[2].toString()));
  }
}
