package dev.millrace.internal.row;

import dev.millrace.internal.bytes.Bytes;
import java.math.BigInteger;

/**
 * A reusable holder of one value of any type, as a row stores it: either 64 bits or a view of
 * bytes. It is never NULL itself; a null reference stands for that.
 */
public final class Value {
  private final Bytes bytes = new Bytes();
  private long bits;
  private boolean fixed = true;

  public Value setLong(long value) {
    bits = value;
    fixed = true;
    return this;
  }

  public Value setBoolean(boolean value) {
    return setLong(value ? 1 : 0);
  }

  public Value setInt(int value) {
    return setLong(value);
  }

  public Value setFloat(float value) {
    return setLong(Float.floatToRawIntBits(value));
  }

  public Value setDouble(double value) {
    return setLong(Double.doubleToRawLongBits(value));
  }

  public Value setDecimal(Decimal value) {
    return value.isCompact()
        ? setLong(value.unscaledLong())
        : setBytes(Bytes.of(value.unscaledValue().toByteArray()));
  }

  public Value setBytes(byte[] array, int offset, int length) {
    bytes.wrap(array, offset, length);
    fixed = false;
    return this;
  }

  public Value setBytes(Bytes value) {
    return setBytes(value.array(), value.offset(), value.length());
  }

  public Value setRow(Row value) {
    return setBytes(value.bytes());
  }

  public Value set(Value other) {
    return other.fixed ? setLong(other.bits) : setBytes(other.bytes);
  }

  /** Whether the value is its 64 bits and views nothing. */
  public boolean isFixed() {
    return fixed;
  }

  public long getLong() {
    return bits;
  }

  public boolean getBoolean() {
    return bits != 0;
  }

  public int getInt() {
    return (int) bits;
  }

  public float getFloat() {
    return Float.intBitsToFloat((int) bits);
  }

  public double getDouble() {
    return Double.longBitsToDouble(bits);
  }

  public Decimal getDecimal(int scale, Decimal into) {
    return fixed
        ? into.set(bits, scale)
        : into.set(new BigInteger(bytes.array(), bytes.offset(), bytes.length()), scale);
  }

  public Bytes getBytes() {
    return bytes;
  }

  public Row getRow(Row into) {
    return into.wrap(bytes);
  }
}
