package dev.millrace.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.MeteredContext;
import dev.millrace.internal.state.StateTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackedTableTest {
  private record Key(int group, String text) {}

  @Test
  void behavesAsAMapAndLeavesNoEmptyPack() {
    Random random = new Random(1);
    Map<Key, String> model = new HashMap<>();
    try (MeteredContext context = new MeteredContext()) {
      StateTable table = new PackedTable(context.table("packs"));
      for (int step = 0; step < 20_000; step++) {
        Key key = new Key(random.nextInt(2), "k".repeat(random.nextInt(3)) + random.nextInt(4));
        Bytes bytes = Bytes.utf8(key.text());
        assertThat(Objects.toString(table.get(key.group(), bytes), null)).isEqualTo(model.get(key));
        if (random.nextBoolean()) {
          String value = Integer.toString(step % 10).repeat(20 * random.nextInt(3));
          table.put(key.group(), bytes, Bytes.utf8(value));
          model.put(key, value);
        } else {
          table.remove(key.group(), bytes);
          model.remove(key);
        }
      }
      Map<Key, String> visited = new HashMap<>();
      table.forEach(
          (group, key, value) -> visited.put(new Key(group, key.toString()), value.toString()));
      assertThat(visited).isNotEmpty().isEqualTo(model);

      model.keySet().forEach(key -> table.remove(key.group(), Bytes.utf8(key.text())));
      assertThat(table.size()).isZero();
    }
  }
}
