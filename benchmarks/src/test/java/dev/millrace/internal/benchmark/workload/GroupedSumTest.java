package dev.millrace.internal.benchmark.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupedSumTest {
  private final Workload workload = new GroupedSum();
  private final Payments payments = new Payments(50, 5);
  private final Ledger ledger = workload.newLedger(payments, index -> 1_000 + index);
  private final List<String> outputs = new ArrayList<>();

  @BeforeEach
  void runHandwritten() {
    Workload.Handwritten job = workload.newHandwritten();
    for (int index = 0; index < payments.size(); index++) {
      job.process(
          payments.json(index, 1_000 + index),
          (key, value) -> outputs.add(new String(value, UTF_8)));
    }
  }

  private List<Integer> missingWrongAndRepeated() {
    outputs.forEach(output -> ledger.accept(output.getBytes(UTF_8)));
    return List.of(ledger.missing(), ledger.wrong(), ledger.repeated());
  }

  @Test
  void rightOutputsPass() {
    assertThat(missingWrongAndRepeated()).containsExactly(0, 0, 0);
  }

  @Test
  void aRepeatDoesNotHideALoss() {
    outputs.set(3, outputs.get(2));
    assertThat(missingWrongAndRepeated()).containsExactly(1, 0, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "\"total\":,\"total\":1",
    "\"n\":,\"n\":9",
    "\"sent_ns\":,\"sent_ns\":1",
    "user-,usr-",
    "{,["
  })
  void aDamagedOutputIsWrong(String right, String damaged) {
    outputs.set(49, outputs.get(49).replace(right, damaged));
    assertThat(missingWrongAndRepeated()).containsExactly(1, 1, 0);
  }
}
