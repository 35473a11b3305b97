package dev.millrace.internal.checkpoint;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.changelog.ChangeLog;
import dev.millrace.internal.changelog.LogMerger;
import dev.millrace.internal.checkpoint.Manifest.Table;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.LiveState;
import dev.millrace.internal.state.StoredKey;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/**
 * Streams a stored table through a rewrite into a new log. No checkpoint names that log until the
 * next is published, so a crash meanwhile leaves the old state whole.
 */
record TableRewriter(CheckpointFiles files, LogChains chains, Supplier<ChangeLog> newLog) {
  Table rewrite(Table table, StateRewriter.Rewrite rewrite) throws IOException {
    Copy copy = new Copy(rewrite, newLog.get());
    new LogMerger().restore(files.logs(table.logs()), KeyGroupRange.ALL, copy);
    return chains.append(
        Table.EMPTY, List.of(new SealedState.Table(copy.size(), copy.bytes(), copy.log.seal())));
  }

  private static final class Copy implements LiveState {
    private final StateRewriter.Rewrite rewrite;
    private final ChangeLog log;
    private final Bytes key = new Bytes();
    private final BytesBuilder newKey = new BytesBuilder();
    private long size;
    private long bytes;

    Copy(StateRewriter.Rewrite rewrite, ChangeLog log) {
      this.rewrite = rewrite;
      this.log = log;
    }

    @Override
    public void restore(Bytes storedKey, Bytes value) {
      newKey.clear().append(storedKey);
      key.slice(storedKey, StoredKey.PREFIX_BYTES, storedKey.length() - StoredKey.PREFIX_BYTES);
      rewrite.apply(key, value, this::write);
    }

    private void write(Bytes operatorKey, Bytes value) {
      newKey.setLength(StoredKey.PREFIX_BYTES);
      log.accept(newKey.append(operatorKey).view(), value);
      size++;
      bytes += newKey.length() + value.length();
    }

    @Override
    public void flush() {}

    @Override
    public long size() {
      return size;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public void close() {}
  }
}
