package dev.millrace.internal.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public static method a SQL function, or one overload of it. A method that returns {@link
 * Expr} is a rewrite: it runs once, during analysis. See docs/adding-a-function.md.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlFunction {
  /** In lower case. */
  String name();

  String[] aliases() default {};

  /** One sentence for the reference. Of several overloads, only one needs it. */
  String summary() default "";

  /** A SQL expression for the reference. */
  String example() default "";

  /** What the example gives, as a cast to STRING prints it. */
  String result() default "";

  /**
   * The name of a public static method of the same class that takes a {@link CallSite} and returns
   * the result's {@link DataType}. It may throw {@link AnalysisException}.
   */
  String resultType() default "";

  /** False keeps calls from being folded or shared. */
  boolean deterministic() default true;
}
