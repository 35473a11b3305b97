package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A call of a function's method, with arguments of the types that it takes. */
public final class Call extends Composite {
  private final String name;
  private final Kernel kernel;
  private final List<Expr> arguments;
  private final DataType type;
  private final ZoneId zone;

  public Call(String name, Kernel kernel, List<Expr> arguments, DataType type, ZoneId zone) {
    this.name = name;
    this.kernel = kernel;
    this.arguments = List.copyOf(arguments);
    this.type = type;
    this.zone = zone;
  }

  public String name() {
    return name;
  }

  public Kernel kernel() {
    return kernel;
  }

  public List<Expr> arguments() {
    return arguments;
  }

  @Override
  public DataType type() {
    return type;
  }

  public ZoneId zone() {
    return zone;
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
  List<Object> attributes() {
    return List.of(name, kernel, type, zone);
  }

  @Override
  String spell() {
    if (name.equals("[]")) {
      return arguments.get(0) + "[" + arguments.get(1) + "]";
    }
    if (arguments.size() == 2 && !Character.isLetter(name.charAt(0))) {
      return "(" + arguments.get(0) + " " + name + " " + arguments.get(1) + ")";
    }
    if (name.equals("cast") || name.equals("try_cast")) {
      return name.toUpperCase(Locale.ROOT) + "(" + arguments.get(0) + " AS " + type.sql() + ")";
    }
    return (kernel.user() == null ? arguments : arguments.get(0).children())
        .stream().map(Expr::toString).collect(Collectors.joining(", ", name + "(", ")"));
  }
}
