package dev.millrace.internal.processor;

import dev.millrace.internal.custom.Variable;
import dev.millrace.streaming.MapState;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link MapState} in the checkpointed store. */
record StoredMap<K, V>(Handle handle, Variable variable, Typed<K> keyType, Typed<V> valueType)
    implements MapState<K, V> {
  @Override
  public boolean exists() {
    return handle.ofKey().members(variable).advance();
  }

  @Override
  public @Nullable V getValue(K key) {
    return valueType.decodeOrNull(handle.ofKey().get(variable, keyType.encode(key)));
  }

  @Override
  public boolean containsKey(K key) {
    return handle.ofKey().get(variable, keyType.encode(key)) != null;
  }

  @Override
  public void updateValue(K key, V value) {
    handle.ofKey().put(variable, keyType.encode(key), valueType.encode(value));
  }

  @Override
  public Iterator<Map.Entry<K, V>> iterator() {
    return new MemberIterator<>(
        handle,
        variable,
        at -> Map.entry(keyType.decode(at.member()), valueType.decode(at.value())));
  }

  @Override
  public Iterator<K> keys() {
    return new MemberIterator<>(handle, variable, at -> keyType.decode(at.member()));
  }

  @Override
  public Iterator<V> values() {
    return new MemberIterator<>(handle, variable, at -> valueType.decode(at.value()));
  }

  @Override
  public void removeKey(K key) {
    handle.ofKey().remove(variable, keyType.encode(key));
  }

  @Override
  public void clear() {
    handle.ofKey().clear(variable);
  }
}
