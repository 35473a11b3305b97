package dev.millrace.internal.peer.flink;

import dev.millrace.internal.peer.common.Output;
import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Regions;
import dev.millrace.internal.peer.common.Trial;
import dev.millrace.internal.peer.common.Workload;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.WindowedStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** The operators between the source and the sink. */
final class Queries {
  private static final Duration SLIDE = Duration.ofMillis(Workload.SLIDE_MILLIS);

  private Queries() {}

  static DataStream<Output> of(DataStream<Payment> payments) {
    return switch (Trial.WORKLOAD.kind()) {
      case FILTER -> payments.filter(Payment::large).map(Output::of);
      case SUM -> keyed(payments, payment -> payment.group).map(new RunningSum());
      // Flink adds a record to each of its windows, so it is quicker to slide over summed panes.
      case WINDOW ->
          keyed(bySlide(payments).aggregate(new SumPayments(), new ToPane()), pane -> pane.f0)
              .window(
                  SlidingEventTimeWindows.of(
                      Duration.ofMillis(Trial.WORKLOAD.windowMillis()), SLIDE))
              .aggregate(new SumPanes(), new ToOutput());
      case ENRICH ->
          bySlide(
                  keyed(payments, payment -> payment.transactionId)
                      .process(new DropRepeats())
                      .filter(Regions::join))
              .aggregate(new SumPayments(), new ToOutput());
    };
  }

  /** One task has every key. Unlike {@code keyBy}, this does not serialize and change threads. */
  private static <T> KeyedStream<T, String> keyed(
      DataStream<T> stream, KeySelector<T, String> key) {
    return DataStreamUtils.reinterpretAsKeyedStream(stream, key, Types.STRING);
  }

  private static WindowedStream<Payment, String, TimeWindow> bySlide(DataStream<Payment> payments) {
    return keyed(payments, payment -> payment.group).window(TumblingEventTimeWindows.of(SLIDE));
  }

  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  private static final class RunningSum extends RichMapFunction<Payment, Output> {
    private transient ValueState<TotalsValue> state;

    @Override
    public void open(OpenContext context) {
      state = getRuntimeContext().getState(new ValueStateDescriptor<>("totals", TotalsValue.class));
    }

    @Override
    public Output map(Payment payment) throws IOException {
      TotalsValue totals = state.value();
      if (totals == null) {
        totals = new TotalsValue();
        state.update(totals);
      }
      // Heap state hands out the stored object, after copying it if a checkpoint still needs it.
      totals.add(payment);
      return Output.of(payment.group, totals);
    }
  }

  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  private static final class DropRepeats extends KeyedProcessFunction<String, Payment, Payment> {
    private transient ValueState<Boolean> seen;

    @Override
    public void open(OpenContext context) {
      seen = getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Types.BOOLEAN));
    }

    @Override
    public void processElement(Payment payment, Context context, Collector<Payment> output)
        throws IOException {
      if (seen.value() == null) {
        seen.update(true);
        // The watermark gets there once events are later by its delay.
        context.timerService().registerEventTimeTimer(payment.eventMillis);
        output.collect(payment);
      }
    }

    @Override
    public void onTimer(long timestamp, OnTimerContext context, Collector<Payment> output) {
      seen.clear();
    }
  }

  private abstract static class Sum<T> implements AggregateFunction<T, TotalsValue, TotalsValue> {
    @Override
    public TotalsValue createAccumulator() {
      return new TotalsValue();
    }

    @Override
    public TotalsValue getResult(TotalsValue totals) {
      return totals;
    }

    @Override
    public TotalsValue merge(TotalsValue totals, TotalsValue other) {
      totals.merge(other);
      return totals;
    }
  }

  private static final class SumPayments extends Sum<Payment> {
    @Override
    public TotalsValue add(Payment payment, TotalsValue totals) {
      totals.add(payment);
      return totals;
    }
  }

  private static final class SumPanes extends Sum<Tuple2<String, TotalsValue>> {
    @Override
    public TotalsValue add(Tuple2<String, TotalsValue> pane, TotalsValue totals) {
      return merge(totals, pane.f1);
    }
  }

  private static final class ToPane
      implements WindowFunction<TotalsValue, Tuple2<String, TotalsValue>, String, TimeWindow> {
    @Override
    public void apply(
        String group,
        TimeWindow window,
        Iterable<TotalsValue> totals,
        Collector<Tuple2<String, TotalsValue>> output) {
      output.collect(Tuple2.of(group, totals.iterator().next()));
    }
  }

  private static final class ToOutput
      implements WindowFunction<TotalsValue, Output, String, TimeWindow> {
    @Override
    public void apply(
        String group, TimeWindow window, Iterable<TotalsValue> totals, Collector<Output> output) {
      output.collect(Output.of(group, window.getEnd(), totals.iterator().next()));
    }
  }
}
