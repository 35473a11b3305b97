package dev.millrace.internal.kafka.direct.fetch;

import static dev.millrace.internal.kafka.direct.fetch.ScriptedBroker.PARTITION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.options.Options;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchResponseData.EpochEndOffset;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FetcherTest {
  private static final int NEWEST = ApiKeys.FETCH.latestVersion(false);

  private ScriptedBroker broker;
  private Fetcher fetcher;

  @AfterEach
  void close() throws IOException {
    fetcher.close();
    broker.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {4, 11, 12, 13, 17})
  void fetchesAheadOfABacklogInEveryVersion(int version) throws IOException {
    start(version);
    broker.answer(records(0).setHighWatermark(9), 0);

    assertThat(next().caughtUp()).isFalse();
    await().until(() -> broker.fetches.size() == 2); // With no further exchange.
    assertThat(asked(1).fetchOffset()).isEqualTo(2);
    assertThat(asked(1).lastFetchedEpoch()).isEqualTo(version >= 12 ? 1 : -1);
  }

  @Test
  void retriesAtTheSameOffsetUnderTheNewEpoch() throws IOException {
    start(NEWEST);
    until(() -> broker.fetches.size() == 1);
    broker.leaderEpoch = 2;
    broker.answerByHangingUp();
    Stream.of(
            Errors.NOT_LEADER_OR_FOLLOWER,
            Errors.FENCED_LEADER_EPOCH,
            Errors.UNKNOWN_LEADER_EPOCH,
            Errors.OFFSET_NOT_AVAILABLE,
            Errors.KAFKA_STORAGE_ERROR,
            Errors.UNKNOWN_TOPIC_ID,
            Errors.UNKNOWN_SERVER_ERROR)
        .forEach(error -> broker.answer(empty().setErrorCode(error.code()), 0));
    broker.answer(records(0), 0);

    assertThat(next().firstOffset()).isZero();
    assertThat(asked(0).currentLeaderEpoch()).isEqualTo(1);
    assertThat(asked(8).currentLeaderEpoch()).isEqualTo(2);
    assertThat(asked(8).fetchOffset()).isZero();
  }

  @ParameterizedTest
  @EnumSource(
      names = {"TOPIC_AUTHORIZATION_FAILED", "CORRUPT_MESSAGE", "UNSUPPORTED_COMPRESSION_TYPE"})
  void givesUpOnWhatARetryWouldNotCure(Errors error) throws IOException {
    start(NEWEST);
    broker.answer(empty().setErrorCode(error.code()), 0);

    assertThatThrownBy(this::next).hasMessageContaining("events-0").hasCause(error.exception());
  }

  @Test
  void aLogThatDivergesBeforeTheOffsetIsOutOfRange() throws IOException {
    start(NEWEST);
    broker.answer(records(0), 0);
    broker.answer(empty().setDivergingEpoch(new EpochEndOffset().setEpoch(0).setEndOffset(2)), 0);
    broker.answer(records(2), 0);
    broker.answer(empty().setDivergingEpoch(new EpochEndOffset().setEpoch(1).setEndOffset(3)), 0);
    broker.answer(records(0), 0);

    assertThat(List.of(next().firstOffset(), next().firstOffset())).containsExactly(0L, 2L);
    until(fetcher::hasNews);
    assertThat(fetcher.outOfRange()).containsExactly(PARTITION);
    fetcher.seek(PARTITION, 0);
    assertThat(next().firstOffset()).isZero();
    assertThat(asked(4).lastFetchedEpoch()).isEqualTo(-1);
  }

  @Test
  void asksAgainForABatchThatWasCutOff() throws IOException {
    start(NEWEST);
    ByteBuffer whole = batch(0).buffer();
    ByteBuffer both =
        ByteBuffer.allocate(1_000).put(whole.duplicate()).put(batch(2).buffer().limit(30)).flip();
    broker.answer(empty().setRecords(MemoryRecords.readableRecords(both)), 0);

    Fetched fetched = next();
    assertThat(fetched.batches()).isEqualTo(whole);
    assertThat(fetched.nextOffset()).isEqualTo(2);
  }

  @Test
  void sendsNothingWhileItIsThrottled() throws IOException {
    start(NEWEST);
    broker.answer(records(0).setHighWatermark(9), 600_000);
    next();

    for (int i = 0; i < 10; i++) {
      fetcher.exchange(10);
    }
    assertThat(broker.fetches).hasSize(1);
  }

  @Test
  void neverAsksByNameForATopicThatWasMadeAgain() throws IOException {
    start(12);
    broker.topicId = new Uuid(3, 4);

    until(() -> broker.metadataRequests >= 3);
    assertThat(broker.fetches).isEmpty();
  }

  private void start(int fetchVersion) throws IOException {
    broker = new ScriptedBroker(fetchVersion);
    ClientSettings client =
        ClientSettings.of(
            new Options(
                "the test",
                Map.of(
                    "kafka.bootstrap.servers", broker.address(), "kafka.retry.backoff.ms", "5")));
    fetcher = new Fetcher(new ConsumerConfig(client.forConsumer()), client.isolation());
    fetcher.add(PARTITION, ScriptedBroker.TOPIC_ID.toString(), 0, Long.MAX_VALUE);
  }

  private Fetched next() {
    until(fetcher::hasNews);
    return fetcher.next();
  }

  private void until(BooleanSupplier done) {
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              if (!fetcher.hasNews()) {
                fetcher.exchange(10);
              }
              return done.getAsBoolean();
            });
  }

  private FetchPartition asked(int fetch) {
    return broker.fetches.get(fetch).topics().get(0).partitions().get(0);
  }

  private static PartitionData empty() {
    return new PartitionData().setRecords(MemoryRecords.EMPTY);
  }

  private static PartitionData records(long offset) {
    return empty().setRecords(batch(offset)).setHighWatermark(offset + 2);
  }

  private static MemoryRecords batch(long offset) {
    return MemoryRecords.withRecords(
        offset,
        Compression.NONE,
        1,
        new SimpleRecord(new byte[] {1}),
        new SimpleRecord(new byte[] {2}));
  }
}
