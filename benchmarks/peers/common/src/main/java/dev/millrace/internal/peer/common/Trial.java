package dev.millrace.internal.peer.common;

import static java.util.Objects.requireNonNull;

import java.util.Properties;

/** What the harness passes in the environment, and the Kafka settings that follow from it. */
public final class Trial {
  public static final String BROKERS = variable("BOOTSTRAP");
  public static final String INPUT_TOPIC = variable("IN_TOPIC");
  public static final String OUTPUT_TOPIC = variable("OUT_TOPIC");
  public static final String STATE_FOLDER = variable("STATE_DIR");
  public static final Workload WORKLOAD = Workload.named(variable("WORKLOAD"));

  /** Whether to spend the least CPU time on a backlog, and not the least time on each record. */
  public static final boolean DRAIN = variable("MEASURE").equals("drain");

  public static final long CHECKPOINT_MILLIS = 10_000;
  public static final String LOOPBACK = "127.0.0.1";

  private static final int REFUSED = 3;

  private Trial() {}

  public static Properties consumer() {
    Properties settings = client();
    settings.setProperty("max.poll.records", DRAIN ? "10000" : "2000");
    settings.setProperty("receive.buffer.bytes", "-1");
    return settings;
  }

  /** Idempotent and with {@code acks=all}, as by default. */
  public static Properties producer() {
    Properties settings = client();
    settings.setProperty("linger.ms", DRAIN ? "50" : "0");
    settings.setProperty("batch.size", DRAIN ? "524288" : "131072");
    // Without linger, more would make each record a request, and the broker would fall behind.
    settings.setProperty("max.in.flight.requests.per.connection", DRAIN ? "5" : "1");
    settings.setProperty("send.buffer.bytes", "-1");
    return settings;
  }

  /** Tells the harness that this peer cannot run the workload, and ends the process. */
  public static void refuse(String reason) {
    System.err.println(reason);
    // Shutdown hooks could log after the reason, which must be the last line.
    Runtime.getRuntime().halt(REFUSED);
  }

  static String variable(String name) {
    return requireNonNull(
        System.getenv(name), name + " is not set. See benchmarks/peers/README.md.");
  }

  private static Properties client() {
    Properties settings = new Properties();
    settings.setProperty("bootstrap.servers", BROKERS);
    settings.setProperty("enable.metrics.push", "false");
    return settings;
  }
}
