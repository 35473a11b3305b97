package dev.millrace.internal.lookup;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.join.LookupJoin;
import dev.millrace.internal.join.TableIndex;
import dev.millrace.internal.operator.Counter;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one copy of a table that all tasks of a join read. It is loaded for the first lease and freed
 * with the last. In between, a thread of its own replaces it when the table changes.
 */
public final class SharedTable implements LookupJoin.Lease {
  private static final Logger LOG = LoggerFactory.getLogger(SharedTable.class);

  /** Resting this many times as long as a reload took keeps reloads to a quarter of a core. */
  private static final int REST_PER_WORK = 3;

  private static final Duration REST_AFTER_FAULT = Duration.ofSeconds(1);

  private final TableQuery query;
  private final boolean refreshes;
  private volatile @Nullable TableIndex index;
  private int leases;
  private @Nullable Thread refresher;
  private volatile boolean stopping;

  public SharedTable(TableQuery query, boolean refreshes) {
    this.query = query;
    this.refreshes = refreshes;
  }

  /** The first lease reads the table, counts its bad records, and throws if it cannot be read. */
  public synchronized LookupJoin.Lease lease(Counter malformedRecords) {
    if (leases == 0) {
      try {
        index = query.load(malformedRecords);
      } catch (RuntimeException fault) {
        query.tables().close();
        throw fault;
      }
      query.tables().refresh().filter(interval -> refreshes).ifPresent(this::startRefreshing);
    }
    leases++;
    return this;
  }

  @Override
  public TableIndex current() {
    return requireNonNull(index);
  }

  @Override
  public synchronized void release() {
    if (--leases > 0) {
      return;
    }
    if (refresher != null) {
      stopping = true;
      refresher.interrupt();
      awaitEnd(refresher);
      refresher = null;
    }
    query.tables().close();
    index = null;
  }

  private void startRefreshing(Duration interval) {
    stopping = false;
    refresher =
        new Thread(() -> refresh(TimeUnit.NANOSECONDS.convert(interval)), "millrace-table-refresh");
    refresher.setDaemon(true);
    refresher.start();
  }

  private void refresh(long intervalNanos) {
    String failure = null;
    long restNanos = 0;
    while (!stopping) {
      LockSupport.parkNanos(Math.max(intervalNanos, restNanos));
      long startNanos = System.nanoTime();
      try {
        if (!stopping && (query.tables().update() || failure != null)) {
          reload(failure != null);
        }
        failure = null;
        restNanos = REST_PER_WORK * (System.nanoTime() - startNanos);
      } catch (RuntimeException | OutOfMemoryError fault) {
        String cause =
            fault instanceof MillraceException
                ? String.valueOf(fault.getMessage())
                : fault.toString();
        if (!stopping && !cause.equals(failure)) {
          LOG.warn(
              "Reloading {} failed, so the join keeps its {} rows and tries again: {}",
              query.name(),
              current().size(),
              cause);
        }
        failure = cause;
        restNanos =
            Math.max(REST_AFTER_FAULT.toNanos(), REST_PER_WORK * (System.nanoTime() - startNanos));
      }
    }
  }

  private void reload(boolean recovering) {
    Counter malformed = new Counter();
    index = query.load(malformed);
    LOG.atLevel(recovering ? org.slf4j.event.Level.INFO : org.slf4j.event.Level.DEBUG)
        .log(
            "Reloaded {}: {} rows, {} malformed records.",
            query.name(),
            current().size(),
            malformed.get());
  }

  /** The tables cannot be closed under the thread, so an interrupt does not end the wait. */
  private static void awaitEnd(Thread thread) {
    boolean interrupted = false;
    while (thread.isAlive()) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
