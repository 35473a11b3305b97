package dev.millrace.internal.formats.registry;

import java.util.Map;

/**
 * A schema as the registry holds it.
 *
 * @param type {@code AVRO}, {@code PROTOBUF} or {@code JSON}
 * @param references all that it imports, directly or not, by name; each follows its own imports
 */
public record RegisteredSchema(int id, String type, String text, Map<String, String> references) {}
