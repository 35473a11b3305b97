package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A call of a function's method, with arguments of the types that it takes. */
public record Call(String name, Kernel kernel, List<Expr> arguments, DataType type, ZoneId zone)
    implements Expr {
  public Call {
    arguments = List.copyOf(arguments);
  }

  public CallSite site(FunctionContext context) {
    return new CallSite(name, arguments, type, zone, context);
  }

  /** The same call with another result type, for a function that works from its site's type. */
  public Call withType(DataType newType) {
    return new Call(name, kernel, arguments, newType, zone);
  }

  @Override
  public boolean deterministic() {
    return kernel.deterministic();
  }

  @Override
  public List<Expr> children() {
    return arguments;
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return new Call(name, kernel, children, type, zone);
  }

  @Override
  public String toString() {
    if (name.equals("[]")) {
      return arguments.get(0) + "[" + arguments.get(1) + "]";
    }
    if (arguments.size() == 2 && !Character.isLetter(name.charAt(0))) {
      return "(" + arguments.get(0) + " " + name + " " + arguments.get(1) + ")";
    }
    if (name.equals("cast") || name.equals("try_cast")) {
      return name.toUpperCase(Locale.ROOT) + "(" + arguments.get(0) + " AS " + type.sql() + ")";
    }
    return arguments.stream()
        .map(Expr::toString)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
