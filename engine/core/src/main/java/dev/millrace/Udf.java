package dev.millrace;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.io.FunctionProvider;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.udf.JavaFunction;
import dev.millrace.internal.udf.UserClass;
import dev.millrace.internal.udf.UserValues;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Says where a function's code is and how to call it, for {@link UdfRegistration#register(String,
 * Udf)}.
 */
public final class Udf {
  static final UserValues VALUES =
      new UserValues() {
        @Override
        public @Nullable Object toUser(@Nullable Object value, DataType type) {
          return Rows.publicValue(value, type);
        }

        @Override
        public @Nullable Object fromUser(@Nullable Object value, DataType type, String place) {
          return Rows.internalValue(value, type, place);
        }
      };

  private final Factory factory;
  private final Map<String, String> options = new LinkedHashMap<>();
  private @Nullable DataType returnType;
  private boolean deterministic = true;
  private @Nullable String interpreter;
  private @Nullable Duration timeout;

  private interface Factory {
    UserFunction create(Udf udf, String name, Session session);
  }

  private Udf(Factory factory) {
    this.factory = factory;
  }

  /**
   * A class with one public {@code call} or {@code apply} method. Each task makes its own object.
   */
  public static Udf of(Class<?> type) {
    return new Udf((udf, name, session) -> udf.inJvm(name, UserClass.of(type)));
  }

  /** Such a class, or a Scala object, from the jars or else from the class path. */
  public static Udf ofClass(String className, Path... jars) {
    List<Path> paths = List.of(jars);
    return new Udf(
        (udf, name, session) ->
            udf.inJvm(
                name, UserClass.load(className, paths.stream().map(session::resolve).toList())));
  }

  /** A Python function, or a class of callable objects, that takes and returns single values. */
  public static Udf python(Path file, String function) {
    return new Udf(
        (udf, name, session) -> udf.inWorker(name, "python", session.resolve(file), function));
  }

  /** A Python function, or a class of callable objects, that takes and returns pandas Series. */
  public static Udf pandas(Path file, String function) {
    return new Udf(
        (udf, name, session) -> udf.inWorker(name, "pandas", session.resolve(file), function));
  }

  /** The result's type, as in SQL. A method that returns a plain value does not need it. */
  public Udf returns(String type) {
    returnType = SqlParser.dataType(type);
    return this;
  }

  /** An option for the function's {@code open}. */
  public Udf option(String key, String value) {
    options.put(key, value);
    return this;
  }

  /** Says that equal arguments may give different results, so equal calls are not merged. */
  public Udf asNondeterministic() {
    deterministic = false;
    return this;
  }

  /** The Python to run; by default {@code PYSPARK_PYTHON}, or else {@code python3}. */
  public Udf interpreter(String command) {
    interpreter = command;
    return this;
  }

  /** The longest that Python may take to start or to answer a batch; by default a minute. */
  public Udf timeout(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new AnalysisException(
          "INVALID_OPTION_VALUE", "A function's `timeout` must be above zero.");
    }
    timeout = limit;
    return this;
  }

  UserFunction create(String name, Session session) {
    return factory.create(this, name, session);
  }

  private UserFunction inJvm(String name, UserClass code) {
    if (interpreter != null || timeout != null) {
      throw new AnalysisException(
          "INVALID_OPTION_VALUE",
          "`%s` runs in the JVM, and only Python functions have an `interpreter` or a `timeout`."
              .formatted(name));
    }
    DataType type =
        returnType == null ? code.returnType().orElseThrow(() -> untyped(name)) : returnType;
    return new JavaFunction(name, code, type, deterministic, Map.copyOf(options), VALUES);
  }

  private UserFunction inWorker(String name, String language, Path file, String entry) {
    if (returnType == null) {
      throw untyped(name);
    }
    FunctionProvider provider =
        ServiceLoader.load(FunctionProvider.class, Udf.class.getClassLoader()).stream()
            .map(ServiceLoader.Provider::get)
            .filter(candidate -> candidate.languages().contains(language))
            .findFirst()
            .orElseThrow(
                () ->
                    new AnalysisException(
                        "UDF_NOT_FOUND",
                        "The %s function `%s` needs dev.millrace:millrace-python on the class path."
                            .formatted(language, name)));
    return provider.create(
        new FunctionProvider.Definition(
            name,
            language,
            file,
            entry,
            returnType,
            deterministic,
            interpreter,
            requireNonNullElse(timeout, Duration.ofMinutes(1)),
            Map.copyOf(options)));
  }

  private static AnalysisException untyped(String name) {
    return new AnalysisException(
        "UDF_NEEDS_TYPE", "Give the SQL type that `%s` `returns`, such as DOUBLE.".formatted(name));
  }
}
