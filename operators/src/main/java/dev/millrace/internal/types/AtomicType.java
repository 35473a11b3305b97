package dev.millrace.internal.types;

import java.util.Locale;

/** The types that take no parameters. */
public enum AtomicType implements DataType {
  /** The type of a bare NULL. */
  VOID(Carrier.INT),
  BOOLEAN(Carrier.BOOLEAN),
  TINYINT(Carrier.INT),
  SMALLINT(Carrier.INT),
  INT(Carrier.INT),
  BIGINT(Carrier.LONG),
  FLOAT(Carrier.FLOAT),
  DOUBLE(Carrier.DOUBLE),
  STRING(Carrier.BYTES),
  BINARY(Carrier.BYTES),
  DATE(Carrier.INT),
  TIMESTAMP(Carrier.LONG),
  TIMESTAMP_NTZ(Carrier.LONG);

  private final Carrier carrier;

  AtomicType(Carrier carrier) {
    this.carrier = carrier;
  }

  @Override
  public String simpleString() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public Carrier carrier() {
    return carrier;
  }

  public boolean isIntegral() {
    return this == TINYINT || this == SMALLINT || this == INT || this == BIGINT;
  }
}
