package dev.millrace.internal.function;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.TypePattern.Container;
import dev.millrace.internal.function.TypePattern.Exact;
import dev.millrace.internal.function.TypePattern.Family;
import dev.millrace.internal.function.TypePattern.OneOf;
import dev.millrace.internal.function.TypePattern.SameAs;
import dev.millrace.internal.function.TypePattern.Variable;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The types that the variables of one call stand for, and so what its patterns mean. */
final class TypeBindings {
  private final Map<Character, DataType> variables = new HashMap<>();

  /** Widens the pattern's variables to take the type; false if one of them cannot. */
  boolean bind(TypePattern pattern, DataType type) {
    if (pattern instanceof Variable variable) {
      Optional<DataType> common =
          TypeCoercion.commonWithoutStrings(List.of(valueOf(variable), type));
      common.ifPresent(wider -> variables.put(variable.letter(), wider));
      return common.isPresent();
    }
    if (pattern instanceof OneOf oneOf) {
      return oneOf.options().stream().allMatch(option -> bind(option, type));
    }
    if (pattern instanceof Container container && container.hasShapeOf(type)) {
      List<DataType> members = type.memberTypes();
      return IntStream.range(0, members.size())
          .allMatch(i -> bind(container.members().get(i), members.get(i)));
    }
    return true;
  }

  /** Binds only the variables that no argument has, as a lambda's result does. */
  void bindFree(TypePattern pattern, DataType type) {
    TypeBindings found = new TypeBindings();
    found.bind(pattern, type);
    found.variables.forEach(variables::putIfAbsent);
  }

  /** The type that a value is implicitly cast to for the pattern; null if there is none. */
  @Nullable DataType target(TypePattern pattern, DataType type) {
    DataType target = nearest(pattern, type);
    return target == null || ImplicitCasts.cost(type, target) == ImplicitCasts.IMPOSSIBLE
        ? null
        : target;
  }

  /** The one type that the pattern of a result or of a lambda's parameter stands for. */
  DataType resolve(TypePattern pattern, List<Expr> arguments) {
    if (pattern instanceof SameAs same) {
      return arguments.get(same.position()).type();
    }
    if (pattern instanceof Container container) {
      return container
          .shape()
          .withMemberTypes(
              container.members().stream().map(member -> resolve(member, arguments)).toList());
    }
    if (pattern instanceof Exact
        || pattern instanceof Variable
        || pattern == Family.YEAR_MONTH
        || pattern == Family.DAY_TIME) {
      return requireNonNull(nearest(pattern, AtomicType.VOID));
    }
    throw new IllegalStateException(pattern.describe() + " is not one type");
  }

  private @Nullable DataType nearest(TypePattern pattern, DataType type) {
    if (pattern instanceof Exact exact) {
      return exact.type();
    }
    if (pattern instanceof Family family) {
      return family.memberFor(type);
    }
    if (pattern instanceof Variable variable) {
      return valueOf(variable);
    }
    if (pattern instanceof OneOf oneOf) {
      return oneOf.options().stream()
          .map(option -> target(option, type))
          .filter(Objects::nonNull)
          .min(Comparator.comparingLong(target -> ImplicitCasts.cost(type, target)))
          .orElse(null);
    }
    if (!(pattern instanceof Container container)
        || (type != AtomicType.VOID && !container.hasShapeOf(type))) {
      return null;
    }
    DataType shape = type == AtomicType.VOID ? container.shape() : type;
    List<DataType> members = new ArrayList<>();
    for (DataType member : shape.memberTypes()) {
      DataType target = target(container.members().get(members.size()), member);
      if (target == null) {
        return null;
      }
      members.add(target);
    }
    return shape.withMemberTypes(members);
  }

  private DataType valueOf(Variable variable) {
    return variables.getOrDefault(variable.letter(), AtomicType.VOID);
  }
}
