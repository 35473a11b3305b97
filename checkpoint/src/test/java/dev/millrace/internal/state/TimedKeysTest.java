package dev.millrace.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimedKeysTest {
  @ParameterizedTest(name = "seed {0}, keys kept for {1} steps")
  @CsvSource({"1, 20", "2, 150", "3, 3000"})
  void agreesWithAMapAndSoDoesWhatIsRestoredFromItsLog(long seed, int span) {
    Random random = new Random(seed);
    Map<String, Long> model = new HashMap<>();
    Map<String, byte[]> logged = new HashMap<>();
    ChangeSink log =
        (stored, value) -> {
          String key = StoredKey.timerKey(stored, new Bytes()).toString();
          byte[] old = value == null ? logged.remove(key) : logged.put(key, stored.toArray());
          assertThat(old != null).isEqualTo(value == null);
        };
    TimedKeys keys = new TimedKeys(Sizing.withFixedCache(4096), log);
    for (int step = 1; step <= 20_000; step++) {
      int id = random.nextInt(2 * span);
      String key = id + "k".repeat(id % 80);
      long time = step / 5 * 5 + span + random.nextInt(2) * random.nextInt(50);
      assertThat(keys.add(Bytes.utf8(key), time)).isEqualTo(model.putIfAbsent(key, time) == null);
      if (random.nextInt(20) == 0) {
        long now = step;
        model.values().removeIf(expiry -> expiry < now);
        while (keys.size() > model.size()) {
          assertThat(keys.removeBefore(now, 3)).isBetween(1, 3);
        }
        assertThat(keys.removeBefore(now, 3)).isZero();
      }
      if (step % 1000 == 0) {
        keys.flush();
        assertThat(logged.keySet().equals(model.keySet())).as("the log at step " + step).isTrue();
        assertThat(keys.bytes())
            .isEqualTo(logged.values().stream().mapToLong(left -> left.length).sum());
      }
      if (step % 7000 == 0) {
        keys.close();
        keys = new TimedKeys(Sizing.withFixedCache(4096), log);
        for (byte[] stored : logged.values()) {
          keys.restore(Bytes.of(stored), new Bytes());
        }
      }
    }
    keys.close();
  }

  @Test
  void keysOfOneHashAreToldApart() {
    Map<Integer, Bytes> byHash = new HashMap<>();
    Bytes first = null;
    Bytes second = new Bytes();
    for (int i = 0; first == null; i++) {
      second = Bytes.utf8("key " + i);
      first = byHash.put((int) KeyGroups.hash(second), second);
    }
    try (TimedKeys keys = new TimedKeys(Sizing.withFixedCache(4096), ChangeSink.NONE)) {
      assertThat(keys.add(first, 1)).isTrue();
      assertThat(keys.add(second, 2)).isTrue();
      assertThat(keys.add(second, 3)).isFalse();
      assertThat(keys.removeBefore(2, 10)).isEqualTo(1);
      assertThat(keys.add(second, 3)).isFalse();
      assertThat(keys.add(first, 3)).isTrue();
    }
  }
}
