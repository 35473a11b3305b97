package dev.millrace.udf;

/** A function of one argument. NULL is null. */
@FunctionalInterface
public interface UDF1<T1, R> extends Lifecycle {
  R call(T1 first) throws Exception;
}
