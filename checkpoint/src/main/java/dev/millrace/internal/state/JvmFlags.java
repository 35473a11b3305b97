package dev.millrace.internal.state;

import dev.millrace.errors.MillraceException;
import java.util.List;

/**
 * Says which JVM flags are missing, before Chronicle Map or Agrona fails obscurely without them.
 */
public final class JvmFlags {
  private static final String OPENS = "--add-opens";
  private static final String EXPORTS = "--add-exports";
  private static final String COMPILER = "jdk.compiler";
  private static final List<Access> NEEDED =
      List.of(
          new Access(OPENS, "java.base", "java.lang"),
          new Access(OPENS, "java.base", "java.lang.reflect"),
          new Access(EXPORTS, "java.base", "sun.nio.ch"),
          new Access(EXPORTS, "java.base", "jdk.internal.ref"),
          new Access(EXPORTS, "java.base", "jdk.internal.misc"),
          new Access(EXPORTS, COMPILER, "com.sun.tools.javac.file"));

  private JvmFlags() {}

  public static void check() {
    if (ModuleLayer.boot().findModule(COMPILER).isEmpty()) {
      throw new MillraceException(
          "JDK_REQUIRED",
          "The Java runtime at %s has no module jdk.compiler, which Chronicle Map needs. Run Millrace on a full JDK, 17 or later."
              .formatted(System.getProperty("java.home")));
    }
    List<String> missing =
        NEEDED.stream().filter(access -> !access.granted()).map(Access::flag).toList();
    if (!missing.isEmpty()) {
      throw new MillraceException(
          "MISSING_JVM_FLAGS",
          "Chronicle Map and Agrona need access that this JVM does not give. Add to the java command, or to JDK_JAVA_OPTIONS:\n  "
              + String.join("\n  ", missing));
    }
  }

  private record Access(String option, String module, String packageName) {
    boolean granted() {
      Module owner = ModuleLayer.boot().findModule(module).orElseThrow();
      Module user = JvmFlags.class.getModule();
      return option.equals(OPENS)
          ? owner.isOpen(packageName, user)
          : owner.isExported(packageName, user);
    }

    String flag() {
      return option + "=" + module + "/" + packageName + "=ALL-UNNAMED";
    }
  }
}
