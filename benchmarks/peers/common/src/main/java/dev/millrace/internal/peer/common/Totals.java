package dev.millrace.internal.peer.common;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The aggregate of a key, or of a key in a window. A peer may add its own serialization. */
public class Totals {
  public static final int BYTES = 24;

  public long count;
  public double amount;
  public long sentNanos;

  public void add(Payment payment) {
    count++;
    amount += payment.amount;
    sentNanos = Math.max(sentNanos, payment.sentNanos);
  }

  /** For windows, which do not report {@link #sentNanos}. */
  public void merge(Totals other) {
    count += other.count;
    amount += other.amount;
  }

  public void writeTo(DataOutput output) throws IOException {
    output.writeLong(count);
    output.writeDouble(amount);
    output.writeLong(sentNanos);
  }

  public void readFrom(DataInput input) throws IOException {
    count = input.readLong();
    amount = input.readDouble();
    sentNanos = input.readLong();
  }
}
