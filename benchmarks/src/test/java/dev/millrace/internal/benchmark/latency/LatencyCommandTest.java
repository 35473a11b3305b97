package dev.millrace.internal.benchmark.latency;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import picocli.CommandLine;

class LatencyCommandTest {
  @Test
  @Timeout(180)
  void bothEnginesGiveEveryOutputAndNoProcessIsLeft() {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    int exit =
        new CommandLine(new LatencyCommand())
            .setOut(out)
            .setErr(out)
            .execute("--rate=200", "--users=20", "--warm-up=0", "--seconds=1", "--rounds=1");
    assertThat(exit).as(text.toString()).isZero();
    assertThat(text.toString()).contains("| 1 | floor |", "| 1 | millrace |", "ratio to floor");
    assertThat(ProcessHandle.current().children()).isEmpty();
  }

  @Test
  void ratiosAreTakenWithinEachRound() {
    Map<String, List<Result>> results =
        Map.of(
            "floor",
            List.of(taking(1), taking(10), taking(2)),
            "other",
            List.of(taking(3), taking(15), taking(4)));
    assertThat(Report.ratios(results, "floor")).contains("| other | 2.00 (1.50 to 3.00) |");
  }

  private static Result taking(double millis) {
    return new Result("engine", millis, millis, millis, millis, 1, 0, 0, 0, 0, 0);
  }
}
