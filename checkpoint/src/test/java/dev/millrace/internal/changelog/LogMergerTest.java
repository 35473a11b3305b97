package dev.millrace.internal.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogMergerTest {
  private static final int LOGS = 8;
  private static final int VALUE_BYTES = 50_000;

  private record MemoryLog(byte[] content) implements SortedLog {
    @Override
    public InputStream open() {
      return new ByteArrayInputStream(content);
    }

    @Override
    public long bytes() {
      return content.length;
    }

    @Override
    public String describe() {
      return "a log in memory";
    }
  }

  private final LogMerger merger = new LogMerger();

  @Test
  void aLaterMergeReadsIntoTheBlocksOfAnEarlierOne() throws IOException {
    List<MemoryLog> logs = new ArrayList<>();
    for (int key = 0; key < LOGS; key++) {
      logs.add(logOfOneKey(key));
    }
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    merger.merge(logs, true, output);
    byte[] first = output.toByteArray();
    output.reset();

    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    merger.merge(logs, true, output);
    long allocated = threads.getCurrentThreadAllocatedBytes() - before;

    assertThat(output.toByteArray()).hasSizeGreaterThan(LOGS * VALUE_BYTES).isEqualTo(first);
    assertThat(allocated).isLessThan(VALUE_BYTES);
  }

  private MemoryLog logOfOneKey(int key) throws IOException {
    BytesBuilder changes = new BytesBuilder();
    Records.append(changes, bytes(new byte[] {0, 0, (byte) key}), bytes(new byte[VALUE_BYTES]));
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    merger.sort(changes, output);
    return new MemoryLog(output.toByteArray());
  }

  private static Bytes bytes(byte[] array) {
    return new Bytes().wrap(array, 0, array.length);
  }
}
