package dev.millrace.internal.json;

import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP_NTZ;

import dev.millrace.internal.options.Options;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.DataType;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Spark's JSON options. Each factory asks {@link Options} for its keys; the caller refuses the
 * rest.
 *
 * @param file whether records are lines of a file, where an array is several rows and a STRING
 *     field keeps other JSON as written, or arguments of a function
 */
public record JsonOptions(
    boolean file,
    JsonSyntax syntax,
    ParseMode mode,
    String corruptColumn,
    TimeFormats times,
    boolean ignoreNullFields,
    boolean pretty,
    boolean asciiOnly) {
  private static final List<String> INFERENCE_KEYS =
      List.of(
          "primitivesAsString",
          "prefersDecimal",
          "inferTimestamp",
          "samplingRatio",
          "dropFieldIfAllNull");

  /** The zone and the patterns of dates and timestamps; a null pattern means ISO 8601. */
  public record TimeFormats(
      Zone zone, @Nullable String date, @Nullable String timestamp, @Nullable String timestampNtz) {
    /** The pattern that was given for values of this type. */
    public @Nullable String pattern(DataType type) {
      return type == DATE
          ? date
          : type == TIMESTAMP ? timestamp : type == TIMESTAMP_NTZ ? timestampNtz : null;
    }

    public static TimeFormats of(Options options, ZoneId sessionZone) {
      return new TimeFormats(
          options.string("timeZone").map(id -> zone(options, id)).orElse(Zone.of(sessionZone)),
          pattern(options, "dateFormat"),
          pattern(options, "timestampFormat"),
          pattern(options, "timestampNTZFormat"));
    }

    private static Zone zone(Options options, String id) {
      Zone zone = Zone.find(id);
      if (zone == null) {
        throw options.invalid("timeZone", "a zone such as `Europe/Paris` or `+02:00`");
      }
      return zone;
    }

    private static @Nullable String pattern(Options options, String key) {
      return options.string(key).orElse(null);
    }
  }

  /** For files, with no option set. */
  public static JsonOptions defaults(ZoneId zone) {
    return forReading(none(), zone);
  }

  public static JsonOptions forReading(Options options, ZoneId zone) {
    return of(true, options, none(), TimeFormats.of(options, zone));
  }

  public static JsonOptions forWriting(Options options, ZoneId zone) {
    return of(true, none(), options, TimeFormats.of(options, zone));
  }

  /** Both functions take every option, because users share one map between them. */
  public static JsonOptions forFunction(Options options, ZoneId zone) {
    return of(false, options, options, TimeFormats.of(options, zone));
  }

  private static JsonOptions of(boolean file, Options reading, Options writing, TimeFormats times) {
    INFERENCE_KEYS.forEach(reading::string); // They mean nothing when a schema is given.
    return new JsonOptions(
        file,
        JsonSyntax.of(reading),
        ParseMode.valueOf(
            reading.choice("mode", "PERMISSIVE", "PERMISSIVE", "DROPMALFORMED", "FAILFAST")),
        reading.string("columnNameOfCorruptRecord").orElse("_corrupt_record"),
        times,
        writing.bool("ignoreNullFields", true),
        writing.bool("pretty", false),
        writing.bool("writeNonAsciiCharacterAsCodePoint", false));
  }

  private static Options none() {
    return new Options("JSON", Map.of());
  }
}
