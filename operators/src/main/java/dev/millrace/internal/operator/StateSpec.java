package dev.millrace.internal.operator;

import java.util.Map;

/**
 * What a stateful operator stores.
 *
 * @param name unique in the flow and made from what the state means, never from its position
 * @param operatorName the name in progress reports, which is Spark's for the same operator
 * @param layout all that the stored bytes depend on; a checkpoint with another layout is refused
 * @param bounded whether old state is ever freed
 * @param contents what tools need to read the entries without the query
 */
public record StateSpec(
    String name,
    String operatorName,
    String layout,
    boolean bounded,
    Map<String, String> contents) {}
