package dev.millrace.internal.checkpoint;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the names in a location's {@code checkpoints} folder say. A marker supersedes a range of ids
 * in one atomic step. Its name is all that counts, so it has no content to damage.
 *
 * @param ids of the checkpoints in force, newest first
 * @param supersededIds of manifests that only wait to be deleted
 * @param nextId above every id that was ever published
 */
record Catalog(List<Long> ids, List<Long> supersededIds, List<Marker> markers, long nextId) {
  private static final Pattern MANIFEST = Pattern.compile("checkpoints/(\\d{10,18})\\.manifest");
  private static final Pattern MARKER =
      Pattern.compile("checkpoints/(\\d{10,18})-(\\d{10,18})\\.superseded");

  static Catalog of(List<String> names) {
    List<Marker> markers =
        matches(names, MARKER)
            .map(name -> new Marker(Long.parseLong(name.group(1)), Long.parseLong(name.group(2))))
            .toList();
    List<Long> all =
        matches(names, MANIFEST)
            .map(name -> Long.valueOf(name.group(1)))
            .sorted(Comparator.reverseOrder())
            .toList();
    List<Long> superseded =
        all.stream().filter(id -> markers.stream().anyMatch(marker -> marker.covers(id))).toList();
    long lastId =
        Stream.concat(all.stream(), markers.stream().map(Marker::last))
            .max(Long::compare)
            .orElse(-1L);
    return new Catalog(
        all.stream().filter(id -> !superseded.contains(id)).toList(),
        superseded,
        markers,
        lastId + 1);
  }

  static String manifestName(long id) {
    return String.format(Locale.ROOT, "checkpoints/%010d.manifest", id);
  }

  private static Stream<Matcher> matches(List<String> names, Pattern pattern) {
    return names.stream().map(pattern::matcher).filter(Matcher::matches);
  }

  /** Both ends are included. */
  record Marker(long first, long last) {
    boolean covers(long id) {
      return first <= id && id <= last;
    }

    String name() {
      return String.format(Locale.ROOT, "checkpoints/%010d-%010d.superseded", first, last);
    }
  }
}
