package dev.millrace.internal.codegen;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Reflection;
import dev.millrace.internal.expr.RowFunction;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.commons.compiler.InternalCompilerException;
import org.codehaus.janino.SimpleCompiler;

/** A class that Janino compiled. */
final class GeneratedClass {
  private static final int CACHED_CLASSES = 256;
  private static final int CACHED_SOURCE_CHARS = 16_384;

  /** Constants that differ only in their values have one source, so a long list compiles once. */
  private static final Map<String, GeneratedClass> CACHE = new ConcurrentHashMap<>();

  private final Constructor<?> constructor;
  private final Field[] fields;

  private GeneratedClass(String source) {
    try {
      Class<?> loaded = compile(source).getClassLoader().loadClass(ClassSource.CLASS_NAME);
      constructor = loaded.getConstructor();
      fields = loaded.getFields();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot load a generated class", e);
    }
  }

  static GeneratedClass of(String source) {
    if (source.length() > CACHED_SOURCE_CHARS) {
      return new GeneratedClass(source);
    }
    if (CACHE.size() >= CACHED_CLASSES) {
      CACHE.clear();
    }
    return CACHE.computeIfAbsent(source, GeneratedClass::new);
  }

  static SimpleCompiler compile(String source) {
    SimpleCompiler compiler = new SimpleCompiler();
    compiler.setParentClassLoader(GeneratedClass.class.getClassLoader());
    try {
      compiler.cook(source);
      return compiler;
    } catch (CompileException | InternalCompilerException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (String.valueOf(cause.getMessage()).contains("0xFFFF")) {
          throw new AnalysisException(
              "QUERY_TOO_LARGE",
              "The expressions of one step of this query need more than the 65,535 constants that a Java class can hold. Split the query into several flows, or move long lists of values into a table.");
        }
      }
      throw new IllegalStateException("Generated code does not compile", e);
    }
  }

  RowFunction newInstance(
      Map<String, Function<FunctionContext, Object>> initialValues, FunctionContext context) {
    Object instance = Reflection.call(constructor);
    for (Field field : fields) {
      Function<FunctionContext, Object> initialValue = initialValues.get(field.getName());
      if (initialValue != null) {
        try {
          field.set(instance, initialValue.apply(context));
        } catch (IllegalAccessException e) {
          throw new IllegalStateException("Cannot set " + field, e);
        }
      }
    }
    return (RowFunction) instance;
  }
}
