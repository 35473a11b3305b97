package dev.millrace.internal.function;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.codegen.ProgramCompiler;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.CaseWhen;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.expr.Kernel.Input;
import dev.millrace.internal.expr.Kernel.Role;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.LambdaParameter;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.expr.UserCall;
import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.options.Spelling;
import dev.millrace.internal.row.Canonicalizer;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.types.TypeCoercion;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds typed expressions: it finds functions, adds implicit casts, and throws {@link
 * AnalysisException} for what does not fit. Threads may share one.
 */
public final class Expressions {
  /** How many lambdas enclose what this thread is building. */
  private static final ThreadLocal<Integer> LAMBDA_DEPTH = ThreadLocal.withInitial(() -> 0);

  private final ZoneId zone;
  private final Function<String, DataType> ddlParser;
  private final Map<String, UserFunction> userFunctions;

  /** Loaded at the first cast. */
  private static final class Casts {
    static final CastRules RULES =
        ServiceLoader.load(CastRules.class, CastRules.class.getClassLoader())
            .findFirst()
            .orElseThrow();
  }

  public Expressions(ZoneId zone, Function<String, DataType> ddlParser) {
    this(zone, ddlParser, Map.of());
  }

  /** The user's functions go by their names in lower case, and more may be added later. */
  public Expressions(
      ZoneId zone, Function<String, DataType> ddlParser, Map<String, UserFunction> userFunctions) {
    this.userFunctions = userFunctions;
    this.zone = zone;
    this.ddlParser = ddlParser;
  }

  /** The session's time zone. */
  public ZoneId zone() {
    return zone;
  }

  /** A type or a schema, from DDL. */
  public DataType parseType(String ddl) {
    return ddlParser.apply(ddl);
  }

  public boolean isFunction(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    return userFunctions.containsKey(lowerCase)
        || !FunctionRegistry.LIBRARY.overloads(lowerCase).isEmpty();
  }

  /** This loads the whole library, so it is for errors and documentation. */
  public Set<String> functionNames() {
    Set<String> names = new TreeSet<>(FunctionRegistry.LIBRARY.names());
    names.addAll(userFunctions.keySet());
    return names;
  }

  /**
   * A function in any letter case, or an operator such as {@code +}, {@code <=>} or {@code and}.
   */
  public Expr call(String name, List<Expr> arguments) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    UserFunction user = userFunctions.get(lowerCase);
    if (user != null) {
      return callUser(lowerCase, user, arguments);
    }
    List<Signature> signatures = FunctionRegistry.LIBRARY.overloads(lowerCase);
    if (signatures.isEmpty()) {
      throw new AnalysisException(
          "UNRESOLVED_ROUTINE",
          "There is no function `%s`.%s"
              .formatted(name, Spelling.suggestion(name, functionNames())));
    }
    return Overload.choose(lowerCase, signatures, arguments).build(this, lowerCase);
  }

  public Expr call(String name, Expr... arguments) {
    return call(name, List.of(arguments));
  }

  private Expr callUser(String name, UserFunction function, List<Expr> arguments) {
    if (arguments.stream().anyMatch(UntypedLambda.class::isInstance)) {
      throw new AnalysisException(
          "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
          "`%s` takes no lambda.".formatted(name));
    }
    List<DataType> types = function.parameterTypes(arguments.stream().map(Expr::type).toList());
    List<String> names = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Expr argument = arguments.get(i);
      names.add("_" + i);
      values.add(
          argument.type().equals(types.get(i))
              ? argument
              : coerce(name, i, argument, types.get(i)));
    }
    List<Expr> struct = List.of(struct(names, values));
    Kernel glue = Kernels.find(UserCall.class, "call", struct);
    return new Call(
        name,
        new Kernel(glue.method(), glue.inputs(), function.deterministic(), function),
        struct,
        function.returnType(),
        zone);
  }

  /** Calls the public static method of that name whose parameters carry the arguments; no casts. */
  public Expr invoke(
      String name, Class<?> owner, String method, DataType type, List<Expr> arguments) {
    return checkedCall(name, Kernels.find(owner, method, arguments), arguments, type);
  }

  public Expr invoke(String name, Class<?> owner, String method, DataType type, Expr... arguments) {
    return invoke(name, owner, method, type, List.of(arguments));
  }

  public Expr cast(Expr value, DataType target) {
    return cast(value, target, false);
  }

  private Expr cast(Expr value, DataType target, boolean orNull) {
    return value.type() == AtomicType.VOID || value.type().equals(target)
        ? Retype.of(value, target)
        : Casts.RULES.cast(this, value, target, orNull);
  }

  public Expr tryCast(Expr value, DataType target) {
    return cast(value, target, true);
  }

  /**
   * A cast that the user wrote. It is never a {@link Literal}, because decimal arithmetic takes a
   * literal's precision from its digits.
   */
  public Expr explicitCast(Expr value, DataType target, boolean orNull) {
    Expr result = cast(value, target, orNull);
    return result instanceof Literal ? new Retype(result, target) : result;
  }

  /** The argument at this position of a function, implicitly cast to a {@link Sql} type. */
  public Expr coerce(String function, int position, Expr argument, String sqlType) {
    return coerce(function, position, argument, TypePatternParser.parse(sqlType));
  }

  public Expr coerce(String function, int position, Expr argument, DataType type) {
    return coerce(function, position, argument, new TypePattern.Exact(type));
  }

  private Expr coerce(String function, int position, Expr argument, TypePattern pattern) {
    TypeBindings bindings = new TypeBindings();
    bindings.bind(pattern, argument.type());
    DataType target = bindings.target(pattern, argument.type());
    if (target == null) {
      throw TypeErrors.unexpectedInput(function, position, pattern.describe(), argument);
    }
    return cast(argument, target);
  }

  /** The values, each cast to their common type. */
  public List<Expr> unify(String function, List<Expr> values) {
    List<DataType> types = values.stream().map(Expr::type).toList();
    DataType common =
        commonType(types).orElseThrow(() -> TypeErrors.differentTypes(function, types));
    return values.stream().map(value -> cast(value, common)).toList();
  }

  public Optional<DataType> commonType(List<DataType> types) {
    return TypeCoercion.common(types);
  }

  public Expr caseWhen(List<Expr> conditions, List<Expr> values, @Nullable Expr otherwise) {
    for (int i = 0; i < conditions.size(); i++) {
      if (conditions.get(i).type() != AtomicType.BOOLEAN) {
        throw TypeErrors.unexpectedInput("CASE", 2 * i, "BOOLEAN", conditions.get(i));
      }
    }
    List<Expr> results = new ArrayList<>(values);
    results.add(otherwise == null ? Literal.of(null, AtomicType.VOID) : otherwise);
    results = unify("CASE", results);
    return new CaseWhen(
        List.copyOf(conditions),
        List.copyOf(results.subList(0, values.size())),
        results.get(values.size()));
  }

  public Expr in(Expr value, List<Expr> candidates) {
    return call("in", Stream.concat(Stream.of(value), candidates.stream()).toList());
  }

  public Expr struct(List<String> names, List<Expr> values) {
    return new MakeRow(values, StructType.of(names, values.stream().map(Expr::type).toList()));
  }

  /** {@code base.name}, of a struct, an array of structs or a map. */
  public Expr field(Expr base, String name) {
    return subscript(base, Literal.of(name, AtomicType.STRING));
  }

  /** {@code base[index]}. */
  public Expr subscript(Expr base, Expr index) {
    return Extraction.extract(this, base, index);
  }

  /**
   * A lambda to pass to {@link #call}, which gives {@code body} the parameters once it knows their
   * types.
   */
  public Expr lambda(int parameterCount, Function<List<Expr>, Expr> body) {
    return new UntypedLambda(parameterCount, body);
  }

  /** A lambda to pass to {@link #invoke}. */
  public Expr lambda(List<DataType> parameterTypes, Function<List<Expr>, Expr> body) {
    int depth = LAMBDA_DEPTH.get();
    List<Expr> parameters =
        IntStream.range(0, parameterTypes.size())
            .<Expr>mapToObj(i -> new LambdaParameter(depth, i, parameterTypes.get(i)))
            .toList();
    LAMBDA_DEPTH.set(depth + 1);
    try {
      return new LambdaFunction(depth, parameters, body.apply(parameters));
    } finally {
      LAMBDA_DEPTH.set(depth);
    }
  }

  /** A struct of the values in which equal SQL values have equal bytes. */
  public Expr key(List<Expr> values) {
    return call(
        "struct",
        values.stream()
            .map(
                value ->
                    Canonicalizer.isNeeded(value.type())
                        ? invoke("canonical", CanonicalForm.class, "canonical", value.type(), value)
                        : value)
            .toList());
  }

  /** The value of a constant expression, whose error is thrown; empty if it is not constant. */
  public Optional<Literal> fold(Expr expression) {
    return ProgramCompiler.fold(expression);
  }

  /** Makes what each task will make for the call, so that a mistake shows before anything runs. */
  Call checkedCall(String name, Kernel kernel, List<Expr> arguments, DataType type) {
    List<Expr> folded = new ArrayList<>(arguments);
    List<Input> inputs =
        kernel.inputs().stream().filter(input -> input.role().isArgument()).toList();
    List<Integer> prepared =
        IntStream.range(0, inputs.size())
            .filter(i -> inputs.get(i).role() == Role.PREPARED)
            .boxed()
            .toList();
    for (int position : prepared) {
      fold(arguments.get(position)).ifPresent(literal -> folded.set(position, literal));
    }
    Call call = new Call(name, kernel, folded, type, zone);
    CallSite site = call.site(FunctionContext.DETACHED);
    try {
      for (int position : prepared) {
        if (folded.get(position) instanceof Literal literal
            && literal.value() instanceof String text) {
          requireNonNull(site.preparer(inputs.get(position).type()).apply(text));
        }
      }
      for (Input input : kernel.inputs()) {
        if (input.role() == Role.SCRATCH) {
          site.newScratch(input.type());
        }
      }
    } catch (MillraceException e) {
      throw e instanceof AnalysisException
          ? e
          : new AnalysisException(e.getErrorClass(), e.getDetail());
    }
    return call;
  }
}
