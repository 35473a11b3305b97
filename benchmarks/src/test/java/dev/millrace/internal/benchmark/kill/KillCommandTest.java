package dev.millrace.internal.benchmark.kill;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import picocli.CommandLine;

class KillCommandTest {
  @Test
  @Timeout(300)
  void killsLoseNothingAndLeaveStateExact() {
    assertThat(passing("--kills=3", "--keys=0", "--clients=direct,stock"))
        .contains(
            "inside a checkpoint",
            "inside a recovery",
            "DirectReader for the source `payments_direct`",
            "DirectWriter for the sink `at_least_once_kafka_direct`",
            "ConsumerReader for the source `payments_stock`",
            "ProducerWriter for the sink `at_least_once_kafka_stock`",
            "exactly_once_kafka_direct: output",
            "exactly_once_files_stock: state");
  }

  @Test
  @Timeout(300)
  void anInterruptedRestoreLeavesEveryKeyAtFour() {
    assertThat(passing("--kills=0", "--keys=20000"))
        .contains("| interrupted restore | 20,000 | 0 | 0 | 0 | ok |");
  }

  @Test
  void theComparisonFailsOnLostWrongAndRepeatedRows() {
    assertThat(passes(false, "b", "a")).isTrue();
    assertThat(passes(true, "a", "b", "a")).isTrue();
    assertThat(passes(false, "a", "b", "a")).isFalse();
    assertThat(passes(true, "a", "a")).isFalse();
    assertThat(passes(true, "a", "b", "c")).isFalse();
  }

  private static boolean passes(boolean mayRepeat, String... rows) {
    return Difference.between(List.of("a", "b"), List.of(rows))
        .report("rows", mayRepeat, new PrintWriter(new StringWriter()));
  }

  private static String passing(String... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int exit = new CommandLine(new KillCommand()).setOut(out).setErr(out).execute(arguments);
    assertThat(exit).as(text.toString()).isZero();
    assertThat(ProcessHandle.current().children()).isEmpty();
    return text.toString();
  }
}
