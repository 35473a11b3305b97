package dev.millrace.internal.checkpoint;

import java.util.List;
import java.util.Map;

/**
 * The states that a flow is to start with.
 *
 * @param reset whether stored state that does not fit is discarded, and not refused
 */
public record WantedStates(List<Wanted> states, boolean reset) {
  /** One operator's state, under the name that it is opened by. */
  public record Wanted(String name, StateLayout layout, StateRewriter rewriter) {}

  /** States without fields, each given as its name and its format. */
  public static WantedStates fixed(Map<String, String> formats) {
    return new WantedStates(
        formats.entrySet().stream()
            .map(
                state ->
                    new Wanted(
                        state.getKey(),
                        StateLayout.fixed(state.getKey(), state.getValue()),
                        StateRewriter.NONE))
            .toList(),
        false);
  }
}
