package dev.millrace.internal.io;

/** One run of one flow's sink: what its writers share. */
public interface SinkRun extends AutoCloseable {
  /** Called off the task's thread, before pinning, since a client may start threads of its own. */
  SinkWriter openWriter(int taskIndex, WriterContext context);

  @Override
  default void close() {}
}
