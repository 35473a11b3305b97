package dev.millrace.internal.demo;

import dev.millrace.Pipeline;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.pipelinefile.PipelineFile;
import dev.millrace.streaming.StreamingQuery;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.utils.Utils;

/** Runs the fraud example from end to end, and removes all that it made. */
public final class Demo {
  private final PrintWriter out;
  private final PrintWriter err;

  /** Alerts are the result, and go to {@code out}; the commentary goes to {@code err}. */
  public Demo(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  /** Ends early when the latch opens. */
  public void run(Path pipelineFile, Duration length, CountDownLatch cancelled)
      throws IOException, InterruptedException, ExecutionException {
    err.println("Starting a Kafka broker on loopback.");
    Path storage = Files.createTempDirectory("millrace-demo");
    try (LocalBroker broker = LocalBroker.start()) {
      broker.createTopic(Payments.TOPIC, 1);
      broker.createTopic(Alerts.TOPIC, 1);
      broker.createTopic("profiles", 1);
      String brokers = broker.bootstrapServers();
      try (Pipeline pipeline =
              PipelineFile.load(
                  pipelineFile, Map.of("BROKERS", brokers, "STORAGE", storage.toString()));
          Payments payments = new Payments(brokers);
          Alerts alerts = new Alerts(brokers, out)) {
        pipeline.addListener(new LatencyLines("card_profiles", err));
        pipeline.start();
        err.printf(
            Locale.ROOT,
            "Running examples/pipelines/%s on %,d payments a second, for %d seconds.%n",
            pipelineFile.getFileName(),
            Payments.PER_SECOND,
            length.toSeconds());
        long sent = payments.send(length, cancelled);
        for (StreamingQuery flow : pipeline.flows()) {
          flow.processAllAvailable();
        }
        pipeline.stop();
        err.printf(Locale.ROOT, "Done: %,d payments, %,d alerts.%n", sent, alerts.finish());
      }
    } finally {
      Utils.delete(storage.toFile());
    }
  }
}
