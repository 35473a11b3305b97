package dev.millrace.examples;

import static java.util.Objects.requireNonNull;

import dev.millrace.Pipeline;
import dev.millrace.Row;
import dev.millrace.StatefulProcessor;
import dev.millrace.streaming.TimeMode;
import dev.millrace.streaming.TimerValues;
import dev.millrace.streaming.ValueState;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Alerts when a card is used in two places that no airliner could connect in the time between.
 * Arguments: brokers, storage folder.
 */
public final class ImpossibleTravel extends StatefulProcessor {
  private static final double EARTH_RADIUS_KM = 6_371;
  private static final double MAX_KM_PER_HOUR = 1_000;

  /** Places this close may be one, imprecisely located. */
  private static final double MIN_KM = 50;

  private record Sighting(double latitude, double longitude, Instant time) {}

  @SuppressWarnings("NullAway.Init")
  private ValueState<Sighting> latest;

  public static void main(String[] arguments) throws InterruptedException {
    Examples.run(pipeline(arguments[0], Path.of(arguments[1])));
  }

  static Pipeline pipeline(String brokers, Path storage) {
    Pipeline pipeline = Pipeline.builder("impossible_travel").storage(storage).build();
    pipeline.createSink(
        "alerts", "kafka", Map.of("kafka.bootstrap.servers", brokers, "topic", "travel_alerts"));
    pipeline.updateFlow(
        "travel",
        "alerts",
        pipeline
            .readStream()
            .format("kafka")
            .option("kafka.bootstrap.servers", brokers)
            .option("subscribe", "card_uses")
            .load()
            .selectExpr(
                "from_json(CAST(value AS STRING), 'card STRING, latitude DOUBLE, longitude DOUBLE, time TIMESTAMP') AS payment")
            .select("payment.*")
            .where(
                "card IS NOT NULL AND latitude IS NOT NULL AND longitude IS NOT NULL AND time IS NOT NULL")
            .groupBy("card")
            .transformWithState(
                ImpossibleTravel::new,
                "card STRING, km BIGINT, minutes BIGINT",
                TimeMode.PROCESSING_TIME));
    return pipeline;
  }

  @Override
  public void init() {
    // In a day a card can get anywhere, so older sightings prove nothing.
    latest = getHandle().getValueState("latest", Sighting.class, Duration.ofDays(1));
  }

  @Override
  public Iterator<Row> handleInputRows(Row key, Iterator<Row> rows, TimerValues timerValues) {
    Row row = rows.next();
    Sighting here =
        new Sighting(
            row.getDouble("latitude"),
            row.getDouble("longitude"),
            requireNonNull(row.getInstant("time")));
    Sighting there = latest.get();
    if (there == null || here.time().isAfter(there.time())) {
      latest.update(here);
    }
    if (there == null) {
      return Collections.emptyIterator();
    }
    double km = kilometres(there, here);
    Duration between = Duration.between(there.time(), here.time()).abs();
    return km > Math.max(MIN_KM, MAX_KM_PER_HOUR * between.toSeconds() / 3_600)
        ? List.of(Row.of(key.get("card"), Math.round(km), between.toMinutes())).iterator()
        : Collections.emptyIterator();
  }

  /** The great-circle distance, by the haversine formula. */
  private static double kilometres(Sighting from, Sighting to) {
    double north = Math.sin(Math.toRadians(to.latitude() - from.latitude()) / 2);
    double east = Math.sin(Math.toRadians(to.longitude() - from.longitude()) / 2);
    double shrink =
        Math.cos(Math.toRadians(from.latitude())) * Math.cos(Math.toRadians(to.latitude()));
    return 2
        * EARTH_RADIUS_KM
        * Math.asin(Math.min(1, Math.sqrt(north * north + shrink * east * east)));
  }
}
