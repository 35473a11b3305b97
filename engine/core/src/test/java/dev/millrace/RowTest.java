package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RowTest {
  @Test
  void readsByNameInAnyCaseAndWidensNumbers() {
    Row row = Row.named(Map.of("Amount", 3));
    assertThat(row.getLong("amount")).isEqualTo(3);
    assertThat(row.getDouble(0)).isEqualTo(3);
    assertThatThrownBy(() -> row.get("fee")).hasMessageContaining("no field `fee`");
    assertThatThrownBy(() -> row.getString(0))
        .hasMessageContaining("`Amount` is of the class Integer");
    assertThatThrownBy(() -> Row.of(1, null).getInt(1)).hasMessageContaining("ROW_VALUE_IS_NULL");
  }

  @Test
  void comparesBytesByContentAtAnyDepth() {
    Supplier<Row> row =
        () -> Row.of(new byte[] {1}, List.of(new byte[] {2}), Map.of("k", new byte[] {3}));
    assertThat(row.get())
        .isEqualTo(row.get())
        .hasSameHashCodeAs(row.get())
        .hasToString("[[1], [[2]], {k=[3]}]");
    assertThat(Row.of(new byte[] {1}, 0)).isNotEqualTo(Row.of(new byte[] {2}, 0));
  }
}
