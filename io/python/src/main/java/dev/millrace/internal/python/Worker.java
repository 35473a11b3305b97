package dev.millrace.internal.python;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.FatalFault;
import dev.millrace.internal.io.FunctionProvider.Definition;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A process that runs {@code worker.py}, which describes the protocol. The pipes are served by
 * another thread, so that the task can be interrupted and can give up on a worker that hangs.
 */
final class Worker {
  private static final byte[] GREETING = "\0millrace 1\n".getBytes(UTF_8);
  private static final int ANSWER = 0;
  private static final int ROW_FAULT = 1;
  private static final int KEPT_OUTPUT_CHARS = 2_000;
  private static final long EXIT_MILLIS = 2_000;

  private final Definition definition;
  private final Process process;
  private final DataOutputStream requests;
  private final DataInputStream replies;
  private final ExecutorService pipes;
  private final Thread printer;
  private final StringBuilder lastOutput = new StringBuilder();

  private Worker(Definition definition, Process process) {
    this.definition = definition;
    this.process = process;
    requests = new DataOutputStream(process.getOutputStream());
    replies = new DataInputStream(process.getInputStream());
    pipes = Executors.newSingleThreadExecutor(work -> daemon(work, "pipes"));
    printer = daemon(this::passOutput, "output");
  }

  /** Returns once the user's function is loaded and open. */
  static Worker start(Definition definition, byte[] setup) {
    String python =
        Optional.ofNullable(definition.interpreter())
            .or(
                () ->
                    Optional.ofNullable(System.getenv("PYSPARK_PYTHON"))
                        .filter(name -> !name.isBlank()))
            .orElse("python3");
    Process process;
    try (InputStream script = requireNonNull(Worker.class.getResourceAsStream("worker.py"))) {
      ProcessBuilder builder =
          new ProcessBuilder(python, "-u", "-c", new String(script.readAllBytes(), UTF_8));
      builder.environment().put("PYTHONIOENCODING", "utf-8:backslashreplace");
      process = builder.start();
    } catch (IOException e) {
      throw new FatalFault(
          "PYTHON_NOT_FOUND",
          "The function `%s` cannot start `%s`. Install Python 3.10 or later, and name it in the function's `interpreter` or in PYSPARK_PYTHON."
              .formatted(definition.name(), python),
          e);
    }
    Worker worker = new Worker(definition, process);
    worker.printer.start();
    worker.await(
        () -> {
          worker.skipToGreeting();
          return worker.exchange(setup);
        });
    return worker;
  }

  byte[] call(byte[] batch) {
    return await(() -> exchange(batch));
  }

  /** Lets the function's {@code close} run, unless the worker has already failed. */
  void close() {
    boolean interrupted = Thread.interrupted();
    try {
      if (!pipes.isShutdown()) {
        call(new byte[0]);
        awaitExit();
      }
    } finally {
      kill();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private record Reply(int kind, Bytes body) {}

  private byte[] await(Callable<Reply> exchange) {
    Reply reply;
    try {
      reply =
          pipes
              .submit(exchange)
              .get(TimeUnit.NANOSECONDS.convert(definition.timeout()), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw fatal(
          "PYTHON_WORKER_TIMEOUT",
          "did not answer within %d ms, so its worker was ended. If it needs longer, raise its `timeout`."
              .formatted(definition.timeout().toMillis()));
    } catch (ExecutionException e) {
      String ending = awaitExit() ? "exited with code " + process.exitValue() : "closed its pipe";
      throw fatal(
          "PYTHON_WORKER_DIED", "lost its worker, which %s.%s".formatted(ending, lastOutput()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw fatal("PYTHON_WORKER_DIED", "was interrupted, because its flow is ending.");
    }
    if (reply.kind() == ANSWER) {
      return reply.body().array();
    }
    String problem = "failed:\n" + reply.body().toString().strip();
    throw reply.kind() == ROW_FAULT
        ? new MillraceException("PYTHON_EXCEPTION", about(problem))
        : fatal("PYTHON_EXCEPTION", problem);
  }

  private Reply exchange(byte[] request) throws IOException {
    requests.writeInt(request.length);
    requests.write(request);
    requests.flush();
    int kind = replies.readUnsignedByte();
    byte[] body = new byte[replies.readInt()];
    replies.readFully(body);
    return new Reply(kind, Bytes.of(body));
  }

  /** A wrapper script or a site module may print before the worker takes the pipe over. */
  private void skipToGreeting() throws IOException {
    int matched = 0;
    while (matched < GREETING.length) {
      byte next = replies.readByte();
      matched = next == GREETING[matched] ? matched + 1 : next == GREETING[0] ? 1 : 0;
    }
  }

  private void passOutput() {
    char[] chunk = new char[8192];
    try (Reader output = new InputStreamReader(process.getErrorStream(), UTF_8)) {
      for (int count = output.read(chunk); count >= 0; count = output.read(chunk)) {
        System.err.print(new String(chunk, 0, count));
        synchronized (lastOutput) {
          lastOutput
              .append(chunk, 0, count)
              .delete(0, Math.max(0, lastOutput.length() - KEPT_OUTPUT_CHARS));
        }
      }
    } catch (IOException closed) {
      // Ending the process closes the stream.
    }
  }

  private String lastOutput() {
    synchronized (lastOutput) {
      return lastOutput.isEmpty() ? "" : " Its last output:\n" + lastOutput.toString().strip();
    }
  }

  private boolean awaitExit() {
    try {
      printer.join(EXIT_MILLIS);
      return process.waitFor(EXIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private FatalFault fatal(String errorClass, String problem) {
    kill();
    return new FatalFault(errorClass, about(problem), null);
  }

  private String about(String problem) {
    return "The Python function `%s` %s".formatted(definition.name(), problem);
  }

  private void kill() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    // The handle first: the process's own method also closes a pipe that may be blocked.
    process.toHandle().destroyForcibly();
    process.destroyForcibly();
    pipes.shutdownNow();
  }

  private Thread daemon(Runnable work, String job) {
    Thread thread = new Thread(work, "millrace-python-%s-%s".formatted(definition.name(), job));
    thread.setDaemon(true);
    return thread;
  }
}
