package dev.millrace.internal.io;

import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.StructType;
import java.nio.file.Path;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What the user declared for a source or a sink. The provider reads all the options that it knows;
 * the caller then rejects the rest.
 *
 * @param schema the declared columns of a source, if any
 * @param baseDirectory what relative paths start from
 * @param zone the session time zone
 */
public record ConnectorSettings(
    String name, Options options, @Nullable StructType schema, Path baseDirectory, ZoneId zone) {}
