package dev.millrace.internal.benchmark.latency;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.benchmark.engine.Jvm;
import dev.millrace.internal.broker.LocalBroker;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;

/** A broker in a process of its own, so that its pauses and the load generator's stay apart. */
public final class Broker implements AutoCloseable {
  private final Child child;
  private final BufferedReader replies;
  private final PrintStream requests;
  private final String address;

  Broker(Path folder) throws IOException {
    child = new Child(Jvm.launcher(Broker.class), folder.resolve("broker.log"));
    replies = child.process().inputReader(UTF_8);
    requests = new PrintStream(child.process().getOutputStream(), true, UTF_8);
    address = reply();
  }

  String address() {
    return address;
  }

  /** Returns the name of a new, empty topic. */
  String newTopic(int partitions) throws IOException {
    requests.println(partitions);
    return reply();
  }

  private String reply() throws IOException {
    String line = replies.readLine();
    if (line == null) {
      throw child.failure("The broker has ended.");
    }
    return line;
  }

  @Override
  public void close() {
    child.close();
  }

  /** Prints its address, then makes a topic for each partition count that it reads. */
  public static void main(String[] arguments) {
    LocalBroker broker = LocalBroker.shared();
    System.out.println(broker.bootstrapServers());
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .forEach(
            partitions ->
                System.out.println(broker.newTopic("benchmark", Integer.parseInt(partitions))));
    System.exit(0);
  }
}
