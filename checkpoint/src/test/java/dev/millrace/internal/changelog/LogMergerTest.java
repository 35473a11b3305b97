package dev.millrace.internal.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogMergerTest {
  private static final int LOGS = 8;
  private static final int VALUE_BYTES = 50_000;

  private final LogMerger merger = new LogMerger();
  private Scratch scratch;

  @BeforeEach
  void open(@TempDir Path directory) {
    scratch = new Scratch(directory, directory.toString());
  }

  @AfterEach
  void close() {
    scratch.close();
  }

  @Test
  void aLaterMergeReadsIntoTheBlocksOfAnEarlierOne() throws IOException {
    List<Scratch.Log> logs = new ArrayList<>();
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

  private Scratch.Log logOfOneKey(int key) throws IOException {
    BytesBuilder changes = new BytesBuilder();
    Bytes storedKey = Bytes.of(new byte[] {0, 0, (byte) key});
    Records.append(changes, storedKey, Bytes.of(new byte[VALUE_BYTES]));
    return scratch.write(output -> merger.sort(changes, output));
  }
}
