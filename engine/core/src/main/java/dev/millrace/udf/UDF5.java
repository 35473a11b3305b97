package dev.millrace.udf;

/** A function of five arguments. NULL is null. */
@FunctionalInterface
public interface UDF5<T1, T2, T3, T4, T5, R> extends Lifecycle {
  R call(T1 first, T2 second, T3 third, T4 fourth, T5 fifth) throws Exception;
}
