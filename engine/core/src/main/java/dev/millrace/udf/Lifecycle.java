package dev.millrace.udf;

import java.util.Map;

/** What a function does before its first row and after its last. */
public interface Lifecycle {
  /** Called once by each task, with the options that the function was declared with. */
  default void open(Map<String, String> options) throws Exception {}

  /** Called once by each task that opened the function, also when the flow has failed. */
  default void close() throws Exception {}
}
