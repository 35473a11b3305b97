package dev.millrace.internal.function;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the methods of a function. Loading a class and parsing its annotations is slow in a new
 * JVM, so only the classes whose files hold the name as a constant are loaded.
 */
final class FunctionRegistry {
  private static final String INDEX = "META-INF/millrace/functions";

  static final FunctionRegistry LIBRARY =
      new FunctionRegistry(FunctionRegistry.class.getClassLoader());

  private final ClassLoader loader;

  /** By class name, the bytes of its file, one to a char. */
  private final Map<String, String> classFiles = new TreeMap<>();

  private final Map<String, List<Signature>> found = new ConcurrentHashMap<>();

  FunctionRegistry(ClassLoader loader) {
    this.loader = loader;
    try {
      for (URL index : Collections.list(loader.getResources(INDEX))) {
        for (String line : read(index).lines().map(String::strip).toList()) {
          if (!line.isEmpty() && !line.startsWith("#")) {
            URL file = loader.getResource(line.replace('.', '/') + ".class");
            classFiles.put(
                line, read(requireNonNull(file, () -> index + " names a missing class, " + line)));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The overloads of a lower-case name, in a fixed order; none if it is unknown. */
  List<Signature> overloads(String name) {
    List<Signature> overloads = found.get(name);
    if (overloads == null) {
      // A class file holds a string as the tag 1, two bytes of length, and the text.
      String constant = new String(new char[] {1, 0, (char) name.length()}) + name;
      overloads =
          classFiles.entrySet().stream()
              .filter(file -> file.getValue().contains(constant))
              .flatMap(file -> methods(file.getKey()))
              .filter(method -> names(method).anyMatch(name::equals))
              .sorted(Comparator.comparing(Method::toString))
              .map(Signature::of)
              .toList();
      if (!overloads.isEmpty()) {
        found.put(name, overloads);
      }
    }
    return overloads;
  }

  /** Every name and alias. This loads the whole library. */
  Set<String> names() {
    return methods()
        .flatMap(FunctionRegistry::names)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** For the function reference. */
  Stream<Method> methods() {
    return classFiles.keySet().stream().flatMap(this::methods);
  }

  private static Stream<String> names(Method method) {
    SqlFunction function = method.getAnnotation(SqlFunction.class);
    return Stream.concat(Stream.of(function.name()), Stream.of(function.aliases()));
  }

  private Stream<Method> methods(String className) {
    try {
      return Stream.of(Class.forName(className, false, loader).getDeclaredMethods())
          .filter(method -> method.isAnnotationPresent(SqlFunction.class));
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(INDEX + " names a missing class", e);
    }
  }

  private static String read(URL resource) throws IOException {
    try (InputStream in = resource.openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }
}
