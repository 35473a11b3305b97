package dev.millrace.udf;

/** A function of two arguments. NULL is null. */
@FunctionalInterface
public interface UDF2<T1, T2, R> extends Lifecycle {
  R call(T1 first, T2 second) throws Exception;
}
