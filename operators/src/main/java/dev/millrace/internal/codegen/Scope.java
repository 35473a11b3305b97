package dev.millrace.internal.codegen;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row, or one application of a lambda: the time for which a kept value holds. */
final class Scope {
  /** The field that counts rows or applications. */
  final String counter;

  /** The fields that hold a lambda's arguments. */
  final List<String> parameters;

  final Map<Node, Code> written = new HashMap<>();
  private final @Nullable Scope outer;
  private final int depth;

  Scope(@Nullable Scope outer, int depth, String counter, List<String> parameters) {
    this.outer = outer;
    this.depth = depth;
    this.counter = counter;
    this.parameters = parameters;
  }

  /** The innermost scope, from this one outwards, that the node's value depends on. */
  Scope ownerOf(Node node) {
    Scope scope = this;
    while (scope.outer != null && !node.lambdaDepths.get(scope.depth)) {
      scope = scope.outer;
    }
    return scope;
  }
}
