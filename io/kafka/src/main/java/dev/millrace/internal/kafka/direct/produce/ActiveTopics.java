package dev.millrace.internal.kafka.direct.produce;

import dev.millrace.internal.kafka.direct.Brokers;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Stops asking about a topic that has got no rows for {@code metadata.max.idle.ms}. Asking would
 * create it again after it was deleted, and fail once the right to it has gone. The topic written
 * last stays, so that a sink's only topic is never out of date.
 */
final class ActiveTopics {
  private final Brokers brokers;
  private final long maxIdleMillis;

  /** In the order of their last use. */
  private final Map<String, Long> usedMillis =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

  ActiveTopics(Brokers brokers, long maxIdleMillis) {
    this.brokers = brokers;
    this.maxIdleMillis = maxIdleMillis;
  }

  void use(String topic, long nowMillis) {
    if (usedMillis.put(topic, nowMillis) == null) {
      brokers.watch(topic);
    }
  }

  void dropIdle(long nowMillis) {
    while (usedMillis.size() > 1) {
      Map.Entry<String, Long> oldest = usedMillis.entrySet().iterator().next();
      if (nowMillis - oldest.getValue() <= maxIdleMillis) {
        return;
      }
      brokers.forget(oldest.getKey());
      usedMillis.remove(oldest.getKey());
    }
  }
}
