package dev.millrace.internal.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The SQL type of a parameter or, on a method, of its result, where the Java type does not say it.
 *
 * <ul>
 *   <li>A type: {@code date}, {@code binary}, {@code decimal(20,0)}, {@code array<string>}.
 *   <li>A family: {@code any}, {@code numeric}, {@code integral}, {@code decimal}, {@code struct},
 *       {@code year_month}, {@code day_time}, or alternatives such as {@code string|binary}.
 *   <li>A variable, which is one capital: {@code T}, {@code map<K,V>}. Arguments that share one are
 *       cast to their common type.
 *   <li>A lambda: {@code (T, int?) -> U}, where {@code ?} marks a parameter that may be left out.
 *   <li>For a result, {@code #0}: the type of the first argument.
 * </ul>
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.METHOD})
public @interface Sql {
  /** Empty for what the Java type says. */
  String value() default "";

  /** The argument must be constant, and is folded to a {@link Literal} during analysis. */
  boolean constant() default false;

  /** For a variadic parameter, the least number of arguments. */
  int atLeast() default 0;
}
