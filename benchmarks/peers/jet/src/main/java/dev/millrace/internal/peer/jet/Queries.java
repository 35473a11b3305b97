package dev.millrace.internal.peer.jet;

import com.hazelcast.jet.accumulator.LongAccumulator;
import com.hazelcast.jet.aggregate.AggregateOperation;
import com.hazelcast.jet.aggregate.AggregateOperation1;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.pipeline.WindowDefinition;
import dev.millrace.internal.peer.common.Output;
import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Regions;
import dev.millrace.internal.peer.common.Totals;
import dev.millrace.internal.peer.common.Trial;
import dev.millrace.internal.peer.common.Workload;

/** The stages between the source and the sink. */
final class Queries {
  private Queries() {}

  static StreamStage<Output> of(StreamStage<Payment> payments) {
    return switch (Trial.WORKLOAD.kind()) {
      case FILTER -> payments.filter(Payment::large).map(Output::of);
      case SUM ->
          payments
              .groupingKey(payment -> payment.group)
              .mapStateful(Totals::new, Queries::runningSum);
      case WINDOW -> windows(payments);
      case ENRICH -> windows(dropRepeats(payments).filter(Regions::join));
    };
  }

  private static Output runningSum(Totals totals, String user, Payment payment) {
    totals.add(payment);
    return Output.of(user, totals);
  }

  /** The time to live counts from the watermark, which is already behind by the delay. */
  private static StreamStage<Payment> dropRepeats(StreamStage<Payment> payments) {
    return payments
        .groupingKey(payment -> payment.transactionId)
        .filterStateful(1, LongAccumulator::new, (copies, payment) -> copies.add(1).get() == 1);
  }

  /** With a way to deduct, Jet slides a window by one pane in and one pane out. */
  private static StreamStage<Output> windows(StreamStage<Payment> payments) {
    AggregateOperation1<Payment, Totals, Totals> sum =
        AggregateOperation.withCreate(Totals::new)
            .<Payment>andAccumulate(Totals::add)
            .andCombine(Totals::merge)
            .andDeduct(Queries::deduct)
            .andExportFinish(Queries::copy);
    return payments
        .groupingKey(payment -> payment.group)
        .window(WindowDefinition.sliding(Trial.WORKLOAD.windowMillis(), Workload.SLIDE_MILLIS))
        .aggregate(sum)
        .map(window -> Output.of(window.key(), window.end(), window.result()));
  }

  private static void deduct(Totals totals, Totals pane) {
    totals.count -= pane.count;
    totals.amount = totals.count == 0 ? 0 : totals.amount - pane.amount;
  }

  private static Totals copy(Totals totals) {
    Totals copy = new Totals();
    copy.merge(totals);
    return copy;
  }
}
