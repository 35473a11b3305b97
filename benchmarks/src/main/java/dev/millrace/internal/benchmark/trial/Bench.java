package dev.millrace.internal.benchmark.trial;

import dev.millrace.internal.benchmark.engine.Engine;
import dev.millrace.internal.benchmark.engine.Job;
import dev.millrace.internal.benchmark.engine.Measure;
import dev.millrace.internal.benchmark.result.Outcome;
import dev.millrace.internal.benchmark.scratch.ScratchFolder;
import dev.millrace.internal.benchmark.workload.Enrich;
import dev.millrace.internal.benchmark.workload.Ledger;
import dev.millrace.internal.benchmark.workload.Payments;
import dev.millrace.internal.benchmark.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The broker and the folder in which trials run, one at a time. */
public final class Bench implements AutoCloseable {
  private final Path folder;
  private final Path merchants;
  private final Thread atExit = new Thread(this::abandon);
  private volatile @Nullable Broker started;
  private @Nullable Backlog backlog;

  /** A full topic, which every drain of the same payments reads. */
  private record Backlog(Payments payments, String topic) {}

  public Bench(Path folder) throws IOException {
    this.folder = folder;
    merchants = Files.writeString(folder.resolve("merchants.csv"), Enrich.merchantsCsv());
    Runtime.getRuntime().addShutdownHook(atExit);
  }

  /** Starts a fresh process of the engine, which prints to the log. */
  public Outcome run(Engine engine, Workload workload, Measure measure, Sizes sizes, Path log)
      throws IOException, InterruptedException {
    Broker broker = broker();
    Payments payments = workload.payments(sizes.payments(measure));
    Ledger ledger = workload.newLedger(payments);
    String input = measure == Measure.DRAIN ? backlogOf(payments) : emptyInput();
    String output = broker.newTopic();
    Outcome outcome;
    try (ScratchFolder state = new ScratchFolder(Files.createTempDirectory(folder, engine.name()));
        OutputReader outputs = new OutputReader(broker.address(), output, ledger);
        PaymentWriter writer = new PaymentWriter(broker.address(), input, payments)) {
      if (measure != Measure.DRAIN) {
        writer.writeUpTo(Sizes.WAITING);
        System.gc(); // So that no large collection falls in the trial.
      }
      Job job =
          new Job(workload, measure, broker.address(), input, output, state.path(), merchants);
      try (Subject subject = new Subject(engine, job, log)) {
        outcome =
            switch (measure) {
              case DRAIN ->
                  new Drain(subject, outputs, ledger).run(Duration.ofSeconds(sizes.drainSeconds()));
              case LATENCY, FAST ->
                  new Paced(subject, outputs, ledger, sizes).load(writer, measure.rate());
              case IDLE -> new Paced(subject, outputs, ledger, sizes).idle();
            };
      } catch (Subject.Ended ended) {
        outcome = ended.outcome();
      }
    }
    broker.delete(output);
    if (measure != Measure.DRAIN) {
      broker.delete(input);
    }
    return outcome;
  }

  private String backlogOf(Payments payments) throws IOException {
    if (backlog != null && backlog.payments().equals(payments)) {
      return backlog.topic();
    }
    String topic = emptyInput();
    try (PaymentWriter writer = new PaymentWriter(broker().address(), topic, payments)) {
      writer.writeUpTo(payments.size());
    }
    backlog = new Backlog(payments, topic);
    return topic;
  }

  /** Only one input exists at a time, so that it fits the page cache. */
  private String emptyInput() throws IOException {
    if (backlog != null) {
      broker().delete(backlog.topic());
      backlog = null;
    }
    return broker().newTopic();
  }

  /** A run that has no trial left needs none. */
  private Broker broker() throws IOException {
    if (started == null) {
      started = new Broker(folder);
    }
    return started;
  }

  /** An interrupted run would otherwise leave gigabytes behind. */
  private void abandon() {
    if (started != null) {
      started.kill();
    }
    new ScratchFolder(folder).close();
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(atExit);
    if (started != null) {
      started.close();
    }
  }
}
