package dev.millrace.internal.api;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.join.JoinType;
import java.util.Locale;

/** The names that a DataFrame's {@code join} takes for its type. */
public final class JoinTypes {
  private JoinTypes() {}

  public static JoinType parse(String name) {
    return switch (name.toLowerCase(Locale.ROOT).replace("_", "")) {
      case "inner", "cross" -> JoinType.INNER;
      case "left", "leftouter" -> JoinType.LEFT_OUTER;
      case "right", "rightouter" -> JoinType.RIGHT_OUTER;
      case "outer", "full", "fullouter" -> JoinType.FULL_OUTER;
      case "semi", "leftsemi" -> JoinType.LEFT_SEMI;
      case "anti", "leftanti" -> JoinType.LEFT_ANTI;
      default ->
          throw new AnalysisException(
              "UNSUPPORTED_JOIN_TYPE",
              "There is no join type `%s`. Use inner, cross, left, right, full, left_semi or left_anti."
                  .formatted(name));
    };
  }
}
