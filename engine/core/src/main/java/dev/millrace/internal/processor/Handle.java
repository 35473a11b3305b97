package dev.millrace.internal.processor;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.custom.KeyTimers;
import dev.millrace.internal.custom.KeyedLogic;
import dev.millrace.internal.custom.Variable;
import dev.millrace.internal.custom.Variables;
import dev.millrace.internal.operator.Operator;
import dev.millrace.streaming.ListState;
import dev.millrace.streaming.MapState;
import dev.millrace.streaming.StatefulProcessorHandle;
import dev.millrace.streaming.TimeMode;
import dev.millrace.streaming.TimerValues;
import dev.millrace.streaming.ValueState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** What one processor sees of its task: variables, timers and the time. */
public final class Handle implements StatefulProcessorHandle, TimerValues {
  private static final long LAST_MILLIS = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();
  private static final String WRONG_PHASE =
      "STATEFUL_PROCESSOR_CANNOT_PERFORM_OPERATION_WITH_INVALID_HANDLE_STATE";

  private enum Phase {
    INIT,
    KEYED,
    CLOSED
  }

  private final KeyedLogic.Host host;
  private final TimeMode timeMode;
  private final Map<String, Integer> storedTypes;
  private final Set<String> names = new HashSet<>();
  private final List<Variable> declared = new ArrayList<>();
  private Phase phase = Phase.INIT;
  private long calls;

  public Handle(KeyedLogic.Host host, TimeMode timeMode) {
    this.host = host;
    this.timeMode = timeMode;
    this.storedTypes = host.variables().storedTypes();
  }

  /** Before each call that has a key. */
  public void beginCall() {
    phase = Phase.KEYED;
    calls++;
  }

  public void close() {
    phase = Phase.CLOSED;
    calls++;
  }

  public List<Variable> declared() {
    return declared;
  }

  @Override
  public <T> ValueState<T> getValueState(String name, Class<T> type, Duration ttl) {
    Typed<T> typed = new Typed<>(name, type);
    return new StoredValue<>(this, declare(name, "value of " + typed.signature(), ttl), typed);
  }

  @Override
  public <T> ListState<T> getListState(String name, Class<T> type, Duration ttl) {
    Typed<T> typed = new Typed<>(name, type);
    return new StoredList<>(this, declare(name, "list of " + typed.signature(), ttl), typed);
  }

  @Override
  public <K, V> MapState<K, V> getMapState(
      String name, Class<K> keyType, Class<V> valueType, Duration ttl) {
    Typed<K> keys = new Typed<>(name, keyType);
    Typed<V> values = new Typed<>(name, valueType);
    return new StoredMap<>(
        this,
        declare(name, "map of " + keys.signature() + " to " + values.signature(), ttl),
        keys,
        values);
  }

  @Override
  public void deleteIfExists(String name) {
    claim(name);
    if (storedTypes.containsKey(name)) {
      host.variables().delete(Bytes.utf8(name));
    }
  }

  @Override
  public void registerTimer(long expiryTimestampMs) {
    timers().register(expiryTimestampMs);
  }

  @Override
  public void deleteTimer(long expiryTimestampMs) {
    timers().delete(expiryTimestampMs);
  }

  @Override
  public Iterator<Long> listTimers() {
    return timers().list().iterator();
  }

  @Override
  public long getCurrentProcessingTimeInMs() {
    return Math.floorDiv(host.nowMicros(), 1_000);
  }

  @Override
  public long getCurrentWatermarkInMs() {
    long micros = host.watermarkMicros();
    return micros == Operator.NO_WATERMARK
        ? 0
        : Math.min(LAST_MILLIS, Math.floorDiv(micros, 1_000));
  }

  Variables ofKey() {
    requireKey();
    return host.variables();
  }

  long currentCall() {
    return calls;
  }

  private KeyTimers timers() {
    if (timeMode == TimeMode.NONE) {
      throw new AnalysisException(
          "STATEFUL_PROCESSOR_CANNOT_PERFORM_OPERATION_WITH_INVALID_TIME_MODE",
          "There are no timers in TimeMode.NONE. Pass PROCESSING_TIME or EVENT_TIME.");
    }
    requireKey();
    return host.timers();
  }

  private void requireKey() {
    if (phase != Phase.KEYED) {
      throw new AnalysisException(
          WRONG_PHASE,
          "State and timers belong to a key, and init and close have none. Use them while handling a row, a timer or initial state.");
    }
  }

  private Variable declare(String name, String signature, Duration ttl) {
    claim(name);
    if (ttl.isNegative()) {
      throw new AnalysisException(
          "STATEFUL_PROCESSOR_TTL_DURATION_MUST_BE_POSITIVE",
          "The TTL of the state variable `%s` is negative. Give a positive one, or Duration.ZERO for none."
              .formatted(name));
    }
    int type = signature.hashCode();
    if (storedTypes.getOrDefault(name, type) != type) {
      throw new AnalysisException(
          "STATE_STORE_VALUE_SCHEMA_NOT_COMPATIBLE",
          "The state variable `%s` is now a %s, but the checkpoint holds it with another type. Change it back, or give it a new name and call deleteIfExists for the old one."
              .formatted(name, signature));
    }
    Variable variable =
        new Variable(
            Bytes.utf8(name),
            type,
            ttl.isZero() ? 0 : Math.max(1, TimeUnit.MICROSECONDS.convert(ttl)));
    declared.add(variable);
    host.variables().keepSignature(signature);
    return variable;
  }

  private void claim(String name) {
    if (phase != Phase.INIT) {
      throw new AnalysisException(
          WRONG_PHASE,
          "The state variable `%s` is declared or deleted too late. Do that in init."
              .formatted(name));
    }
    if (name.isEmpty()) {
      throw new AnalysisException(
          "INVALID_PARAMETER_VALUE", "The name of a state variable is empty. Give it one.");
    }
    if (!names.add(name)) {
      throw new AnalysisException(
          "STATEFUL_PROCESSOR_DUPLICATE_STATE_VARIABLE_DEFINED",
          "The state variable `%s` is declared or deleted twice. Give each variable a name of its own."
              .formatted(name));
    }
  }
}
