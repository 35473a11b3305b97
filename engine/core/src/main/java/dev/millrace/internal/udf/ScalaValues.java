package dev.millrace.internal.udf;

import dev.millrace.internal.expr.FatalFault;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Scala's options, collections, decimals and case classes. It uses reflection, since Scala comes
 * with the user's jars.
 */
final class ScalaValues {
  private static final String CONVERTERS = "scala.jdk.javaapi.CollectionConverters";

  /**
   * The nearest Scala type that says how to convert objects of a class; the class itself if none.
   */
  private static final ClassValue<Class<?>> KINDS =
      new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> type) {
          for (String name :
              List.of(
                  "scala.Option",
                  "scala.math.BigDecimal",
                  "scala.collection.Map",
                  "scala.collection.Iterable",
                  "scala.Product")) {
            try {
              Class<?> kind = Class.forName(name, false, type.getClassLoader());
              if (kind.isAssignableFrom(type)) {
                return kind;
              }
            } catch (ClassNotFoundException noScala) {
              return type;
            }
          }
          return type;
        }
      };

  private ScalaValues() {}

  /** Converts at every depth. A case class or a tuple becomes the list of its fields. */
  static @Nullable Object toJava(@Nullable Object returned) {
    Object value = outermostToJava(returned);
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, member) -> entries.put(toJava(key), toJava(member)));
      return entries;
    }
    if (value instanceof Collection<?> members) {
      return members.stream().map(ScalaValues::toJava).toList();
    }
    return value != null && value.getClass().isArray() && !(value instanceof byte[])
        ? IntStream.range(0, Array.getLength(value))
            .mapToObj(i -> toJava(Array.get(value, i)))
            .toList()
        : value;
  }

  private static @Nullable Object outermostToJava(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    Class<?> kind = KINDS.get(value.getClass());
    try {
      return switch (kind.getName()) {
        case "scala.Option" ->
            (Boolean) get(kind, "isEmpty", value) ? null : outermostToJava(get(kind, "get", value));
        case "scala.math.BigDecimal" -> get(kind, "bigDecimal", value);
        case "scala.collection.Map" -> convert(kind, "asJava", kind, value);
        case "scala.collection.Iterable" -> convert(kind, "asJavaCollection", kind, value);
        case "scala.Product" -> fields(kind, value);
        default -> value;
      };
    } catch (ReflectiveOperationException e) {
      throw unsupported(kind, e);
    }
  }

  /** The value as a parameter of that class takes it; unchanged unless the class is Scala's. */
  static @Nullable Object toScala(@Nullable Object value, Class<?> parameter) {
    if (!parameter.getName().startsWith("scala.")) {
      return value;
    }
    try {
      return parameter.getName().equals("scala.Option")
          ? parameter.getMethod("apply", Object.class).invoke(null, deep(value, parameter))
          : deep(value, parameter);
    } catch (ReflectiveOperationException e) {
      throw unsupported(parameter, e);
    }
  }

  private static @Nullable Object deep(@Nullable Object value, Class<?> scala)
      throws ReflectiveOperationException {
    if (value instanceof BigDecimal) {
      return sibling(scala, "scala.math.BigDecimal")
          .getMethod("exact", BigDecimal.class)
          .invoke(null, value);
    }
    if (value instanceof List<?> list) {
      List<@Nullable Object> members = new ArrayList<>();
      for (Object member : list) {
        members.add(deep(member, scala));
      }
      return get(
          sibling(scala, "scala.collection.IterableOnceOps"),
          "toList",
          convert(scala, "asScala", List.class, members));
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        entries.put(deep(entry.getKey(), scala), deep(entry.getValue(), scala));
      }
      return sibling(scala, "scala.collection.immutable.Map")
          .getMethod("from", sibling(scala, "scala.collection.IterableOnce"))
          .invoke(null, convert(scala, "asScala", Map.class, entries));
    }
    return value;
  }

  private static List<@Nullable Object> fields(Class<?> product, Object value)
      throws ReflectiveOperationException {
    List<@Nullable Object> fields = new ArrayList<>();
    Method element = product.getMethod("productElement", int.class);
    int count = (Integer) get(product, "productArity", value);
    for (int i = 0; i < count; i++) {
      fields.add(element.invoke(value, i));
    }
    return fields;
  }

  private static Object get(Class<?> owner, String method, Object target)
      throws ReflectiveOperationException {
    return owner.getMethod(method).invoke(target);
  }

  private static Object convert(Class<?> scala, String method, Class<?> from, Object value)
      throws ReflectiveOperationException {
    return sibling(scala, CONVERTERS).getMethod(method, from).invoke(null, value);
  }

  private static Class<?> sibling(Class<?> scala, String name) throws ClassNotFoundException {
    return Class.forName(name, true, scala.getClassLoader());
  }

  private static FatalFault unsupported(Class<?> type, Exception cause) {
    return new FatalFault(
        "UDF_ARGUMENT_TYPE",
        "A %s cannot be converted: %s. Millrace needs Scala 2.13 or 3."
            .formatted(type.getName(), cause),
        cause);
  }
}
