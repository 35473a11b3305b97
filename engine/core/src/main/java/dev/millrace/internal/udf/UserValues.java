package dev.millrace.internal.udf;

import dev.millrace.internal.types.DataType;
import org.jspecify.annotations.Nullable;

/** Converts between {@link JavaValues} and the public values, which this package cannot name. */
public interface UserValues {
  @Nullable Object toUser(@Nullable Object value, DataType type);

  /** Checks the value against the type; {@code place} is what errors call it. */
  @Nullable Object fromUser(@Nullable Object value, DataType type, String place);
}
