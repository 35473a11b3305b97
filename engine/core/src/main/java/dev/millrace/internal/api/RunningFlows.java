package dev.millrace.internal.api;

import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.runtime.Flows;
import dev.millrace.streaming.StreamingQuery;
import dev.millrace.streaming.StreamingQueryException;
import dev.millrace.streaming.StreamingQueryListener;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The flows of one pipeline, which end together when one of them fails. */
public final class RunningFlows {
  private final CompletableFuture<List<StreamingQuery>> started = new CompletableFuture<>();

  /** Must be among the flows' listeners before they start. */
  public StreamingQueryListener watcher() {
    return new StreamingQueryListener() {
      @Override
      public void onQueryTerminated(QueryTerminatedEvent event) {
        if (event.exception().isPresent()) {
          // Stopping waits for the listeners, so it cannot happen on their thread.
          new Thread(RunningFlows.this::stop, "millrace-pipeline-stop").start();
        }
      }
    };
  }

  public void start(List<FlowPlan> plans, List<StreamingQueryListener> listeners) {
    try {
      Flows.startAll(plans, listeners, started::complete);
    } finally {
      started.complete(List.of());
    }
  }

  public List<StreamingQuery> flows() {
    return started.join();
  }

  public void stop() {
    flows().forEach(StreamingQuery::stop);
  }

  /** Tells whether all flows ended in time, and then throws the first one's failure, if any. */
  public boolean awaitTermination(long timeoutMs) throws InterruptedException {
    long beganNanos = System.nanoTime();
    List<StreamingQueryException> failures = new ArrayList<>();
    for (StreamingQuery flow : flows()) {
      long leftMs = timeoutMs - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganNanos);
      try {
        if (!flow.awaitTermination(Math.max(1, leftMs))) {
          return false;
        }
      } catch (StreamingQueryException failure) {
        failures.add(failure);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return true;
  }
}
