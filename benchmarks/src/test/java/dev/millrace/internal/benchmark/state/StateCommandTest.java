package dev.millrace.internal.benchmark.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.row.RowWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import picocli.CommandLine;

@Timeout(180)
class StateCommandTest {
  @Test
  void stateOutgrowsItsCachesAndIsRightAfterARestart() {
    assertThat(run("growth", "--keys=150000", "--events=20000"))
        .contains("| 150000 keys |", "| one key with 20000 events |");
  }

  @Test
  void aFreshProcessRestoresWhatWasStored() {
    assertThat(run("restore", "--keys=1000", "--rounds=1"))
        .contains("| 1000 | 10 |", "seconds for 100 |", "\n| 1 | ");
  }

  @Test
  void latencyIsComparedWithinARound() {
    assertThat(
            run(
                "latency",
                "--keys=100",
                "--rate=100",
                "--interval=1",
                "--warm-up=1",
                "--seconds=1",
                "--rounds=1"))
        .containsPattern("by round: \\d");
  }

  @Test
  void aWrongResultIsCaught() {
    dev.millrace.internal.row.Row forgotten =
        new RowWriter().start(3).setLong(0, 10).setLong(1, 1).setLong(2, 1).finish();
    assertThatThrownBy(() -> Scenario.cards(10).check(forgotten))
        .hasMessageContaining("instead of 2 and 2");
  }

  private static String run(String... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    assertThat(new CommandLine(new StateCommand()).setOut(out).setErr(out).execute(arguments))
        .as(text.toString())
        .isZero();
    return text.toString();
  }
}
