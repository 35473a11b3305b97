package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path of {@code get_json_object}. As in Spark, one that is not valid selects nothing. */
public final class JsonPath {
  /** Spark lets white space through in just these places, and finds nothing for a * as a name. */
  private static final Pattern STEP =
      Pattern.compile(
          "\\[\\*]|\\[\\s*+(?<index>\\d{1,18})]|\\.(?!\\*)\\s*+(?<name>[^.\\[]++)|\\s*+\\['(?!\\*')\\s*+(?<quoted>[^']++)']");

  private static final long EVERY = -1;

  /** A member's name or, without one, an array's index. */
  record Step(@Nullable Bytes name, long index) {
    boolean isWildcard() {
      return name == null && index == EVERY;
    }
  }

  private final List<Step> steps = new ArrayList<>();
  private final boolean valid;

  public JsonPath(String path) {
    int at = 1;
    Matcher step = STEP.matcher(path);
    while (at < path.length() && step.region(at, path.length()).lookingAt()) {
      String name = step.group("name") != null ? step.group("name") : step.group("quoted");
      String index = step.group("index");
      steps.add(
          new Step(
              name == null ? null : Bytes.utf8(name),
              index == null ? EVERY : Long.parseLong(index)));
      at = step.end();
    }
    valid = path.startsWith("$") && path.substring(at).isBlank();
  }

  boolean isValid() {
    return valid;
  }

  /** Null past the last step. */
  @Nullable Step step(int position) {
    return position < steps.size() ? steps.get(position) : null;
  }

  boolean isWildcard(int position) {
    return position < steps.size() && steps.get(position).isWildcard();
  }
}
