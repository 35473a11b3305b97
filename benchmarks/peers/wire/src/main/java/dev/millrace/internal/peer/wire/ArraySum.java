package dev.millrace.internal.peer.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** The grouped sum with the least work: fields are found by position, and users index an array. */
final class ArraySum {

  private static final int USER_PREFIX_LENGTH = "user-".length();
  private static final byte[] USER = "{\"user_id\":\"".getBytes(US_ASCII);
  private static final byte[] COUNT = "\",\"n\":".getBytes(US_ASCII);
  private static final byte[] TOTAL = ",\"total\":".getBytes(US_ASCII);
  private static final byte[] SENT = ",\"sent_ns\":".getBytes(US_ASCII);

  /** Each user's count, cents and latest send time. */
  private long[] state = {};

  private final byte[] output = Arrays.copyOf(USER, 256);
  private int readAt;
  private int writeAt;

  /**
   * Adds the payment that starts at {@code from}, and writes its user's totals to one of the
   * batches.
   */
  void add(byte[] input, int from, Batch[] batches) {
    readAt = from;
    skipColons(input, 2);
    int nameAt = readAt + 1;
    readAt = nameAt + USER_PREFIX_LENGTH;
    int user = (int) readDigits(input);
    int nameLength = readAt - nameAt;
    skipColons(input, 1);
    long cents = readDigits(input) * 100;
    readAt++;
    cents += readDigits(input);
    skipColons(input, 3);
    long sentNanos = readDigits(input);

    int slot = 3 * user;
    if (slot >= state.length) {
      state = Arrays.copyOf(state, 2 * (slot + 3));
    }
    state[slot]++;
    state[slot + 1] += cents;
    state[slot + 2] = Math.max(state[slot + 2], sentNanos);

    System.arraycopy(input, nameAt, output, USER.length, nameLength);
    writeAt = USER.length + nameLength;
    write(COUNT, state[slot]);
    long total = state[slot + 1];
    write(TOTAL, total / 100);
    output[writeAt++] = '.';
    output[writeAt++] = (byte) ('0' + total / 10 % 10);
    output[writeAt++] = (byte) ('0' + total % 10);
    write(SENT, state[slot + 2]);
    output[writeAt++] = '}';
    batches[user & 1].add(output, USER.length, nameLength, writeAt);
  }

  private void skipColons(byte[] input, int count) {
    int at = readAt;
    for (int i = 0; i < count; i++) {
      while (input[at] != ':') {
        at++;
      }
      at++;
    }
    readAt = at;
  }

  private long readDigits(byte[] input) {
    long value = 0;
    while (input[readAt] >= '0' && input[readAt] <= '9') {
      value = value * 10 + input[readAt++] - '0';
    }
    return value;
  }

  private void write(byte[] label, long value) {
    System.arraycopy(label, 0, output, writeAt, label.length);
    int digits = 1;
    for (long rest = value; rest >= 10; rest /= 10) {
      digits++;
    }
    writeAt += label.length + digits;
    long rest = value;
    for (int i = 1; i <= digits; i++, rest /= 10) {
      output[writeAt - i] = (byte) ('0' + rest % 10);
    }
  }
}
