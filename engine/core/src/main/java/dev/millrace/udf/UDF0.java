package dev.millrace.udf;

/** A function of no arguments. NULL is null. */
@FunctionalInterface
public interface UDF0<R> extends Lifecycle {
  R call() throws Exception;
}
