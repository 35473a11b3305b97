package dev.millrace.internal.broker.junit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Which Kafka readers and writers were opened, by the connector's log on standard error. */
public final class OpenedClients implements AutoCloseable {
  private static final String LOGGER = "dev.millrace.internal.kafka.ClientLog";

  /** Makes another JVM log the same. */
  public static final String JAVA_OPTION = "-Dorg.slf4j.simpleLogger.log." + LOGGER + "=debug";

  private static final Pattern LINE = Pattern.compile("Opened a (\\w+) for (.*)");
  private static final String TRANSACTIONS = "the transactions of ";

  private final PrintStream original = System.err;
  private final Queue<MatchResult> lines = new ConcurrentLinkedQueue<>();

  public OpenedClients() {
    setLevel(Level.DEBUG);
    System.setErr(
        new PrintStream(original, true, UTF_8) {
          @Override
          public void println(@Nullable String text) {
            Matcher line = LINE.matcher(String.valueOf(text));
            if (line.find()) {
              lines.add(line.toMatchResult());
            } else {
              original.println(text);
            }
          }
        });
  }

  /** Counts what another JVM opened as if this one had. */
  public static void relay(String log) {
    log.lines().filter(LINE.asPredicate()).forEach(System.err::println);
  }

  /**
   * The classes that were opened for the connectors whose name holds the text. Writers of
   * transactions, which are always stock, are left out.
   */
  public Set<String> classesFor(String text) {
    return lines.stream()
        .filter(line -> line.group(2).contains(text) && !line.group(2).startsWith(TRANSACTIONS))
        .map(line -> line.group(1))
        .collect(toSet());
  }

  @Override
  public void close() {
    setLevel(Level.ERROR);
    System.setErr(original);
  }

  /** slf4j-simple reads a logger's level once, and an earlier test may have made the logger. */
  private static void setLevel(Level level) {
    Logger logger = LoggerFactory.getLogger(LOGGER);
    try {
      Field field = logger.getClass().getDeclaredField("currentLogLevel");
      field.setAccessible(true);
      field.setInt(logger, level.toInt());
    } catch (ReflectiveOperationException failed) {
      throw new IllegalStateException("The tests must log with slf4j-simple.", failed);
    }
  }
}
