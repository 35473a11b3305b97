package dev.millrace.internal.kafka.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.Split;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** How far one task has read each of its partitions, however the records are fetched. */
final class Cursors {
  /** One partition. Offsets may have gaps, so {@code next} is also moved without a record. */
  static final class Cursor {
    final Assignment assignment;
    final byte[] topicUtf8;
    final int split;

    /** The first offset that this run must not read. */
    final long stop;

    long next;
    private boolean finished;

    private Cursor(Assignment assignment, int split, long stop) {
      this.assignment = assignment;
      this.topicUtf8 = assignment.partition().topic().getBytes(UTF_8);
      this.split = split;
      this.stop = stop;
      this.next = assignment.start();
    }
  }

  private final PartitionWatch watch;
  private final DataLoss dataLoss;
  private final int taskCount;
  private final boolean bounded;
  private final ReaderContext context;
  private final Map<TopicPartition, Cursor> cursors = new LinkedHashMap<>();
  private PartitionWatch.@Nullable View seen;
  private int nextAssignment;
  private int unfinished;

  Cursors(
      PartitionWatch watch,
      DataLoss dataLoss,
      int taskIndex,
      int taskCount,
      boolean bounded,
      ReaderContext context) {
    this.dataLoss = dataLoss;
    this.watch = watch;
    this.nextAssignment = taskIndex;
    this.taskCount = taskCount;
    this.bounded = bounded;
    this.context = context;
    adopt(watch.view());
  }

  /** Takes in the watch's latest view, if it is new, and says whether that brought partitions. */
  @SuppressWarnings("ReferenceEquality")
  boolean update() {
    PartitionWatch.View view = watch.view();
    if (view == seen) {
      return false;
    }
    if (view.fault() != null) {
      throw view.fault();
    }
    seen = view;
    boolean added = adopt(view);
    for (Cursor cursor : cursors.values()) {
      // A partition that cannot be asked may hold records, so it must not pass for idle.
      settle(
          cursor,
          view.current()
              && cursor.next >= view.ends().getOrDefault(cursor.assignment.partition(), 0L));
    }
    return added;
  }

  Cursor get(TopicPartition partition) {
    return requireNonNull(cursors.get(partition));
  }

  List<TopicPartition> unfinished() {
    return cursors.values().stream()
        .filter(cursor -> cursor.next < cursor.stop)
        .map(cursor -> cursor.assignment.partition())
        .toList();
  }

  boolean hasUnfinished() {
    return unfinished > 0;
  }

  boolean isEnded() {
    return bounded && unfinished == 0;
  }

  /** Tells the task where the cursor now stands. */
  void settle(Cursor cursor, boolean caughtUp) {
    if (cursor.next < cursor.stop) {
      context.setCaughtUp(cursor.split, caughtUp);
    } else if (!cursor.finished) {
      cursor.finished = true;
      unfinished--;
      context.finish(cursor.split);
    }
  }

  /**
   * Moves a cursor that is outside its log to where the log parts from what was read, or else to
   * its start, unless a loss must stop the flow. Returns the offset to fetch next.
   */
  long skipLoss(Cursor cursor, long earliest, OptionalLong divergence) {
    TopicPartition partition = cursor.assignment.partition();
    long resume = Math.max(earliest, divergence.orElse(earliest));
    long next = Math.min(cursor.stop, resume); // The rest of the hole is the next run's to count.
    if (divergence.isPresent() && next <= cursor.next) {
      dataLoss.truncated(partition, cursor.next, divergence.getAsLong());
    } else {
      dataLoss.outOfRange(partition, cursor.next, next);
    }
    cursor.next = next;
    settle(cursor, false);
    return resume;
  }

  Map<String, String> positions() {
    Map<String, String> positions = new HashMap<>();
    cursors.values().forEach(cursor -> Positions.put(positions, cursor.assignment, cursor.next));
    return positions;
  }

  private boolean adopt(PartitionWatch.View view) {
    int before = cursors.size();
    for (; nextAssignment < view.assignments().size(); nextAssignment += taskCount) {
      Assignment assignment = view.assignments().get(nextAssignment);
      TopicPartition partition = assignment.partition();
      int split =
          context.register(
              new Split(Positions.splitName(partition), partition.topic(), partition.partition()));
      cursors.put(
          partition, new Cursor(assignment, split, bounded ? assignment.end() : Long.MAX_VALUE));
      unfinished++;
    }
    return cursors.size() > before;
  }
}
