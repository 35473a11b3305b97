package dev.millrace.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import java.util.Comparator;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimersTest {
  private record Timer(long time, int group, String key) {}

  @ParameterizedTest(name = "seed {0}, {1} times")
  @CsvSource({"1, 2000", "2, 2000", "3, 40", "4, 3"})
  void agreesWithASortedSet(long seed, int times) {
    Random random = new Random(seed);
    TreeSet<Timer> model =
        new TreeSet<>(
            Comparator.comparingLong(Timer::time)
                .thenComparing(Timer::group)
                .thenComparing(Timer::key));
    try (Timers timers = new Timers(Sizing.withFixedCache(4096), ChangeSink.NONE)) {
      for (int step = 0; step < 30_000 || !model.isEmpty(); step++) {
        Timer timer =
            new Timer(
                random.nextInt(times) - times / 2,
                random.nextInt(2) * 1023,
                "k".repeat(random.nextInt(8) * 15));
        int choice = step < 30_000 ? random.nextInt(10) : 0;
        if (choice == 0 && !model.isEmpty()) {
          Timer fired =
              new Timer(timers.nextTime(), timers.nextKeyGroup(), timers.poll().toString());
          assertThat(model.remove(fired)).isTrue();
        } else if (choice < 4) {
          timers.delete(timer.group(), timer.time(), Bytes.utf8(timer.key()));
          model.remove(timer);
        } else {
          timers.register(timer.group(), timer.time(), Bytes.utf8(timer.key()));
          model.add(timer);
        }
        assertThat(timers.size()).isEqualTo(model.size());
        assertThat(timers.nextTime())
            .isEqualTo(model.isEmpty() ? TimerQueue.NONE : model.first().time());
      }
    }
  }
}
