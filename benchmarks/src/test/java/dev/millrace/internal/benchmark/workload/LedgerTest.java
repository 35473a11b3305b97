package dev.millrace.internal.benchmark.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks, against the handwritten programs and against spoiled copies of what they write. */
class LedgerTest {
  private static final int PAYMENTS = 400_000;

  private record Written(String key, String value) {}

  @ParameterizedTest
  @ValueSource(strings = {"sum", "filter", "window", "enrich"})
  void onlyEveryRightOutputOncePasses(String name) {
    Workload.Shared workload = (Workload.Shared) Workload.named(name).orElseThrow();
    Payments payments =
        workload.payments(name.equals("sum") || name.equals("filter") ? 40_000 : PAYMENTS);
    List<Written> outputs = run(workload, payments);
    Ledger right = check(workload.newLedger(payments), outputs);
    assertThat(right.due()).isPositive();
    assertThat(List.of(right.missing(), right.wrong())).containsOnly(0);

    Ledger cutOff = check(workload.newLedger(payments), outputs.subList(0, right.due() / 2));
    assertThat(cutOff.missing()).isPositive();
    assertThat(List.of(cutOff.skipped(), cutOff.wrong())).containsOnly(0);

    Written first = outputs.get(0);
    assertThat(check(workload.newLedger(payments), outputs.subList(1, outputs.size())).skipped())
        .isPositive();
    assertThat(check(workload.newLedger(payments), List.of(first, first)).wrong()).isOne();
    List<Written> spoiled =
        List.of(
            new Written(first.key() + "1", first.value()),
            new Written(first.key(), first.value().replaceFirst("(total|amount)\":", "$01")),
            new Written(first.key(), first.value().replace("}", "")),
            new Written(first.key(), ""));
    assertThat(check(workload.newLedger(payments), spoiled).wrong()).isEqualTo(spoiled.size());
  }

  @Test
  void fieldOrderAndNumberFormatAreFree() {
    Output output = new Output();
    assertThat(
            output.read(
                bytes("user-7"), bytes("{\"total\":1.234567891E7,\"n\":3,\"user_id\":\"user-7\"}")))
        .isTrue();
    assertThat(List.of(output.key, output.user, output.count, output.cents, output.sentNanos))
        .containsExactly(7L, 7L, 3L, 1_234_567_891L, -1L);
  }

  @Test
  void aFrameHoldsThePaymentsOfItsUsersLastSeconds() {
    Payments payments = new Payments(PAYMENTS, 100);
    int index = 300_020;
    int millis = index / Payments.PER_MILLISECOND;
    IntSummaryStatistics frame =
        IntStream.range(
                (millis - 5_000) * Payments.PER_MILLISECOND,
                (millis + 1) * Payments.PER_MILLISECOND)
            .filter(other -> payments.user(other) == payments.user(index))
            .map(payments::cents)
            .summaryStatistics();
    String user = payments.userId(index);
    String pattern = "{\"user_id\":\"%s\",\"n\":%s,\"total\":%s,\"sent_ns\":%s}";
    long sentNanos = Payment.parse(payments.json(index)).sentNanos();
    Ledger ledger = new Frame("frame", 5).newLedger(payments);
    assertThat(
            ledger.accept(
                bytes(user),
                bytes(
                    pattern.formatted(
                        user, frame.getCount() - 1, frame.getSum() / 100.0, sentNanos))))
        .isEqualTo(Ledger.WRONG);
    assertThat(
            ledger.accept(
                bytes(user),
                bytes(
                    pattern.formatted(user, frame.getCount(), frame.getSum() / 100.0, sentNanos))))
        .isEqualTo(index);
  }

  /** Reads the partitions in turns of a thousand records, as a consumer would. */
  private static List<Written> run(Workload.Shared workload, Payments payments) {
    List<Written> outputs = new ArrayList<>();
    Workload.Handwritten job =
        workload.newHandwritten((key, value) -> outputs.add(new Written(key, value)));
    for (int from = 0; from < payments.size(); from += 2_000) {
      for (int partition = 0; partition < Payments.PARTITIONS; partition++) {
        for (int index = from + partition; index < from + 2_000; index += Payments.PARTITIONS) {
          job.process(partition, payments.json(index));
        }
      }
    }
    return outputs;
  }

  private static Ledger check(Ledger ledger, List<Written> outputs) {
    outputs.forEach(output -> ledger.accept(bytes(output.key()), bytes(output.value())));
    return ledger;
  }

  private static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
