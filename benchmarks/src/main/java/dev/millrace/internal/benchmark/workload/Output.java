package dev.millrace.internal.benchmark.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The numbers in one output, read in place: a check goes through tens of millions. An id such as
 * {@code user-10007} reads as its number, and an absent field as -1.
 */
final class Output {
  private static final byte[] USER_ID = ascii("\"user_id\":\"user-");
  private static final byte[] COUNT = ascii("\"n\":");
  private static final byte[] TOTAL = ascii("\"total\":");
  private static final byte[] SENT = ascii("\"sent_ns\":");
  private static final byte[] WINDOW_END = ascii("\"window_end\":");
  private static final byte[] TRANSACTION_ID = ascii("\"transaction_id\":\"tx-");
  private static final byte[] AMOUNT = ascii("\"amount\":");
  private static final byte[] REGION = ascii("\"region\":\"region-");
  private static final int MAX_DIGITS = 18;

  long key;
  long user;
  long transaction;
  long region;
  long count;
  long cents;
  long sentNanos;
  long windowEndMillis;

  private byte[] bytes = new byte[0];
  private int at;
  private int end;

  /** Says whether the value is an object of known fields, in any order, without blanks. */
  boolean read(ByteBuffer keyBytes, ByteBuffer value) {
    user = transaction = region = count = cents = sentNanos = windowEndMillis = -1;
    open(keyBytes);
    while (at < end && !skip('-')) {
      at++;
    }
    key = whole();
    if (at < end) {
      return false;
    }
    open(value);
    boolean known = skip('{') && field();
    while (known && skip(',')) {
      known = field();
    }
    return known && skip('}') && at == end;
  }

  private boolean field() {
    if (skip(USER_ID)) {
      user = whole();
      return skip('"');
    } else if (skip(COUNT)) {
      count = whole();
    } else if (skip(TOTAL) || skip(AMOUNT)) {
      cents = money();
    } else if (skip(SENT)) {
      sentNanos = whole();
    } else if (skip(WINDOW_END)) {
      windowEndMillis = whole();
    } else if (skip(TRANSACTION_ID)) {
      transaction = whole();
      return skip('"');
    } else if (skip(REGION)) {
      region = whole();
      return skip('"');
    } else {
      return false;
    }
    return true;
  }

  /** Rounds to cents, since engines add doubles in different orders. */
  private long money() {
    double amount = (double) whole();
    if (skip('.')) {
      for (double unit = 0.1; atDigit(); unit *= 0.1) {
        amount += (bytes[at++] - '0') * unit;
      }
    }
    if (skip('E') || skip('e')) {
      amount *= Math.pow(skip('-') ? 0.1 : 10, (double) whole());
    }
    return Math.round(amount * 100);
  }

  private long whole() {
    int start = at;
    long number = 0;
    while (atDigit()) {
      number = number * 10 + bytes[at++] - '0';
    }
    return at > start && at - start <= MAX_DIGITS ? number : -1;
  }

  private boolean atDigit() {
    return at < end && bytes[at] >= '0' && bytes[at] <= '9';
  }

  private boolean skip(char expected) {
    boolean found = at < end && bytes[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean skip(byte[] text) {
    boolean found =
        text.length <= end - at
            && bytes[at + 1] == text[1]
            && Arrays.equals(bytes, at, at + text.length, text, 0, text.length);
    at += found ? text.length : 0;
    return found;
  }

  @SuppressWarnings("ByteBufferBackingArray") // The harness fetches into heap buffers.
  private void open(ByteBuffer buffer) {
    bytes = buffer.array();
    at = buffer.arrayOffset() + buffer.position();
    end = at + buffer.remaining();
  }

  private static byte[] ascii(String text) {
    return text.getBytes(UTF_8);
  }
}
