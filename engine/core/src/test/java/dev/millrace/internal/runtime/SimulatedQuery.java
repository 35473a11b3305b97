package dev.millrace.internal.runtime;

import dev.millrace.DataFrame;
import dev.millrace.Pipeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queries whose rows do not depend on the order of arrival, each with a model in plain Java. */
enum SimulatedQuery {
  RUNNING_COUNT("update", "SELECT concat_ws(' ', k, count(*)) FROM events GROUP BY k") {
    @Override
    Stream<String> model(List<Event> events) {
      Map<String, Integer> counts = new HashMap<>();
      return events.stream()
          .map(event -> event.key() + " " + counts.merge(event.key(), 1, Integer::sum));
    }
  },

  SLIDING_WINDOWS(
      "append",
      """
      SELECT concat_ws(' ', k, unix_seconds(window.start), count(*))
      FROM events GROUP BY k, window(t, '20 seconds', '10 seconds')""") {
    @Override
    Stream<String> model(List<Event> events) {
      return counted(
          events.stream()
              .flatMap(
                  event ->
                      Stream.of(event.window(), event.window() - 10)
                          .map(start -> event.key() + " " + start)));
    }
  },

  SESSIONS(
      "append",
      """
      SELECT concat_ws(' ', k, unix_seconds(session_window.start), count(*))
      FROM events GROUP BY k, session_window(t, '4 seconds')""") {
    @Override
    Stream<String> model(List<Event> events) {
      return counted(events.stream().map(event -> event.key() + " " + sessionStart(events, event)));
    }

    private int sessionStart(List<Event> events, Event event) {
      return near(events, event, -4, -1)
          .findAny()
          .map(earlier -> sessionStart(events, earlier))
          .orElse(event.second());
    }
  },

  ROLLING_COUNT(
      "append",
      """
      SELECT concat_ws(' ', id, count(*) OVER (
        PARTITION BY k ORDER BY t RANGE BETWEEN INTERVAL 15 SECONDS PRECEDING AND CURRENT ROW))
      FROM events""") {
    @Override
    Stream<String> model(List<Event> events) {
      return events.stream().map(event -> event.id() + " " + near(events, event, -15, 0).count());
    }
  },

  OUTER_SELF_JOIN(
      "append",
      """
      SELECT concat_ws(' ', a.id, b.id) FROM events a LEFT JOIN events b
      ON a.k = b.k AND b.t > a.t AND b.t <= a.t + INTERVAL 6 SECONDS""") {
    @Override
    Stream<String> model(List<Event> events) {
      return events.stream()
          .flatMap(
              left -> {
                List<String> pairs =
                    near(events, left, 1, 6).map(right -> left.id() + " " + right.id()).toList();
                return pairs.isEmpty() ? Stream.of(left.id()) : pairs.stream();
              });
    }
  },

  DEDUPLICATION_JOIN_AND_WINDOW(
      "append",
      """
      SELECT concat_ws(' ', unix_seconds(window.start), count(*))
      FROM (SELECT a.t FROM (SELECT DISTINCT ON (id) WITHIN WATERMARK * FROM events) a
            JOIN events b ON a.k = b.k AND b.t BETWEEN a.t AND a.t + INTERVAL 6 SECONDS)
      GROUP BY window(t, '10 seconds')""") {
    @Override
    Stream<String> model(List<Event> events) {
      return counted(
          events.stream()
              .distinct()
              .flatMap(
                  left -> near(events, left, 0, 6).map(right -> String.valueOf(left.window()))));
    }
  };

  /** No event is further out of order than this, so none is late. */
  static final int DELAY_SECONDS = 10;

  private final String outputMode;
  private final String sql;

  record Event(String id, String key, int second) {
    int window() {
      return second / 10 * 10;
    }
  }

  SimulatedQuery(String outputMode, String sql) {
    this.outputMode = outputMode;
    this.sql = sql;
  }

  /** The rows that these events must give. */
  abstract Stream<String> model(List<Event> events);

  String outputMode() {
    return outputMode;
  }

  /** Over the columns of a {@link Topic}, whose payload is the id. */
  DataFrame rows() {
    Pipeline pipeline =
        Pipeline.builder("simulation").config("spark.sql.session.timeZone", "UTC").build();
    pipeline
        .readStream()
        .format("memory")
        .name("events")
        .schema("k STRING, t TIMESTAMP, id STRING")
        .load()
        .withWatermark("t", DELAY_SECONDS + " seconds")
        .createOrReplaceTempView("events");
    return pipeline.sql(sql);
  }

  private static Stream<Event> near(
      List<Event> events, Event event, int fromSeconds, int toSeconds) {
    return events.stream()
        .filter(
            other ->
                other.key().equals(event.key())
                    && other.second() >= event.second() + fromSeconds
                    && other.second() <= event.second() + toSeconds);
  }

  private static Stream<String> counted(Stream<String> groups) {
    return groups
        .collect(Collectors.groupingBy(group -> group, Collectors.counting()))
        .entrySet()
        .stream()
        .map(group -> group.getKey() + " " + group.getValue());
  }
}
