package dev.millrace.internal.processor;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores a record's components in the order of their names, so reordering them changes nothing. */
final class RecordCodec implements Codec {
  private final Constructor<?> constructor;
  private final List<Component> components = new ArrayList<>();
  private final RowWriter writer = new RowWriter();

  private record Component(String name, int position, Method accessor, Codec codec) {}

  RecordCodec(Class<?> type, Function<Type, Codec> codecs) {
    RecordComponent[] declared = type.getRecordComponents();
    try {
      constructor =
          type.getDeclaredConstructor(
              Stream.of(declared).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException impossible) {
      throw new IllegalStateException(impossible);
    }
    constructor.setAccessible(true);
    for (int i = 0; i < declared.length; i++) {
      Method accessor = declared[i].getAccessor();
      accessor.setAccessible(true);
      components.add(
          new Component(
              declared[i].getName(), i, accessor, codecs.apply(declared[i].getGenericType())));
    }
    components.sort(Comparator.comparing(Component::name));
  }

  @Override
  public String signature() {
    return components.stream()
        .map(each -> each.name() + " " + each.codec().signature())
        .collect(joining(",", "(", ")"));
  }

  @Override
  public void encode(RowWriter into, int index, Object value) {
    writer.start(0);
    try {
      for (Component component : components) {
        component.codec().write(writer, writer.add(), component.accessor().invoke(value));
      }
    } catch (ReflectiveOperationException fault) {
      throw failed(fault);
    }
    into.setRow(index, writer.finish());
  }

  @Override
  public Object decode(Row from, int index) {
    Row fields = from.getRow(index, new Row());
    @Nullable Object[] arguments = new Object[components.size()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[components.get(i).position()] = components.get(i).codec().read(fields, i);
    }
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException fault) {
      throw failed(fault);
    }
  }

  private RuntimeException failed(ReflectiveOperationException fault) {
    return UserCode.failed(
        "The record " + constructor.getName(), requireNonNullElse(fault.getCause(), fault));
  }
}
