package dev.millrace.internal.operator;

import dev.millrace.internal.checkpoint.StateLayout;
import dev.millrace.internal.checkpoint.StateRewriter;
import java.util.Map;

/**
 * What a stateful operator stores.
 *
 * @param name unique in the flow and made from what the state means, never from its position
 * @param operatorName the name in progress reports, which is Spark's for the same operator
 * @param layout whose the state is, and all that the stored bytes depend on
 * @param rewriter carries stored entries over to a layout with other fields
 * @param bounded whether old state is ever freed
 * @param contents what tools need to read the entries without the query
 */
public record StateSpec(
    String name,
    String operatorName,
    StateLayout layout,
    StateRewriter rewriter,
    boolean bounded,
    Map<String, String> contents) {}
