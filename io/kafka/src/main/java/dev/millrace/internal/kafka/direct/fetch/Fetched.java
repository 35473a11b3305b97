package dev.millrace.internal.kafka.direct.fetch;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;

/**
 * The whole batches that one response brought for one partition.
 *
 * @param batches on the heap, from its position to its limit
 * @param firstOffset what was asked for; the first batch may start before it
 * @param nextOffset the offset after the last batch, which may be past its last record
 * @param aborted the transactions to leave out; none unless only committed records are read
 * @param caughtUp whether the log had nothing more to give
 */
public record Fetched(
    TopicPartition partition,
    ByteBuffer batches,
    long firstOffset,
    long nextOffset,
    List<AbortedTransaction> aborted,
    boolean caughtUp) {}
