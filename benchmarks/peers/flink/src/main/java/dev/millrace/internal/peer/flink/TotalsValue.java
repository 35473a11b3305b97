package dev.millrace.internal.peer.flink;

import dev.millrace.internal.peer.common.Totals;
import java.io.IOException;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.CopyableValue;

/** Totals that Flink copies and serializes without reflection. */
public final class TotalsValue extends Totals implements CopyableValue<TotalsValue> {
  @Override
  public int getBinaryLength() {
    return BYTES;
  }

  @Override
  public void copyTo(TotalsValue target) {
    target.count = count;
    target.amount = amount;
    target.sentNanos = sentNanos;
  }

  @Override
  public TotalsValue copy() {
    TotalsValue copy = new TotalsValue();
    copyTo(copy);
    return copy;
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    target.write(source, BYTES);
  }

  @Override
  public void write(DataOutputView output) throws IOException {
    writeTo(output);
  }

  @Override
  public void read(DataInputView input) throws IOException {
    readFrom(input);
  }
}
