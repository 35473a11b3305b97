package dev.millrace.udf;

/** A function of three arguments. NULL is null. */
@FunctionalInterface
public interface UDF3<T1, T2, T3, R> extends Lifecycle {
  R call(T1 first, T2 second, T3 third) throws Exception;
}
