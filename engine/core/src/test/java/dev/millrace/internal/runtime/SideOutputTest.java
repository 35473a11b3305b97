package dev.millrace.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.operator.SideOutput;
import dev.millrace.internal.physical.DeadLetter;
import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.physical.Stage;
import dev.millrace.internal.physical.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SideOutputTest {
  private final Topic topic = new Topic(1);
  private final Results results = new Results();
  private final Results letters = new Results();

  /** Offers a fault for each row whose key begins with `bad`. */
  private record Failing(MillraceException fault) implements OperatorFactory {
    @Override
    public Operator create(OperatorContext context, Output output) {
      return (input, row) -> {
        if (!Results.key(row).startsWith("bad")) {
          output.emit(row);
        } else if (!context.deadLetter(fault)) {
          throw fault;
        }
      };
    }

    @Override
    public String describe() {
      return "Fail";
    }
  }

  private void send(String key, String time) {
    topic.send(0, key, Instant.parse("2026-01-08T" + time + "Z").toEpochMilli() * 1_000);
  }

  private void run(MillraceException fault) {
    Step count = new Step.Apply(TestOperators.countPerMinute(), List.of(results.step()));
    Step assign = new Step.AssignWatermarks(Topic.TIME, Duration.ZERO, List.of(count));
    Step fail = new Step.Apply(new Failing(fault), List.of(assign));
    FlowPlan plan =
        new FlowPlan(
            "test",
            List.of(new Stage.Reading("events", topic, Set.of(), 1, List.of(fail))),
            new TestPlan(topic, results).bounded().build().settings(),
            Map.of(SideOutput.DEAD_LETTERS, letters.step()));
    try (Simulation flow = new Simulation(plan, 1)) {
      flow.settle();
    }
  }

  @Test
  void aFaultThatMayPassIsNoDeadLetter() {
    send("bad", "10:00:00");
    assertThatThrownBy(() -> run(new TransientFault("REGISTRY_DOWN", "No answer.", null)))
        .isInstanceOf(TransientFault.class);
    assertThat(letters.rows()).isEmpty();
  }

  @Test
  void rowsThatWaitForWindowsToCloseKeepTheirOwnRecords() {
    Stream.of("a", "b", "c").forEach(key -> send(key, "10:00:05"));
    Stream.of("a", "bad 1", "bad 2", "b").forEach(key -> send(key, "10:02:00"));
    run(new MillraceException("BAD", "It is bad."));

    assertThat(letters.rows())
        .extracting(
            row ->
                new String(
                    row.getBytes(DeadLetter.SCHEMA.indexOf("value"), new Bytes()).toArray(), UTF_8))
        .containsExactly("bad 1", "bad 2");
    assertThat(results.rows()).hasSize(5);
  }
}
