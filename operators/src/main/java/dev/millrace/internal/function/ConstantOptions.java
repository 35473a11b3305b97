package dev.millrace.internal.function;

import static dev.millrace.internal.types.AtomicType.STRING;
import static java.util.Objects.requireNonNull;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.MapType;
import java.util.LinkedHashMap;
import java.util.Map;

/** The map of options that the functions of a format take as their last argument. */
public final class ConstantOptions {
  public static final MapType TYPE = new MapType(STRING, STRING);
  public static final Literal NONE = Literal.of(Map.of(), TYPE);

  private ConstantOptions() {}

  /** Refuses anything but a constant map of strings. */
  public static Literal fold(Expressions sql, String function, Expr options) {
    String problem =
        "The options of `%s` must be a constant map of strings, such as map('mode', 'FAILFAST')."
            .formatted(function);
    Literal map =
        sql.fold(options)
            .filter(literal -> literal.type() instanceof MapType && !literal.isNull())
            .orElseThrow(() -> new AnalysisException("INVALID_OPTIONS.NON_MAP_FUNCTION", problem));

    if (!map.type().equals(TYPE)) {
      throw new AnalysisException("INVALID_OPTIONS.NON_STRING_TYPE", problem);
    }
    return map;
  }

  /** The options in the call's argument at this position, which {@link #fold} gave. */
  public static Options of(CallSite site, int position) {
    return of(site.name(), (Literal) site.arguments().get(position));
  }

  public static Options of(String function, Literal map) {
    Map<String, String> values = new LinkedHashMap<>();
    ((Map<?, ?>) requireNonNull(map.value()))
        .forEach(
            (key, value) -> {
              if (value != null) {
                values.put(key.toString(), value.toString());
              }
            });
    return new Options("`" + function + "`", values);
  }
}
