package dev.millrace.udf;

/** A function of four arguments. NULL is null. */
@FunctionalInterface
public interface UDF4<T1, T2, T3, T4, R> extends Lifecycle {
  R call(T1 first, T2 second, T3 third, T4 fourth) throws Exception;
}
