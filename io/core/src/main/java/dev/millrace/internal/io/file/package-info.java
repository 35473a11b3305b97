/** Files of lines as sources and sinks. A format is a {@code LineParser} and its provider. */
@NullMarked
package dev.millrace.internal.io.file;

import org.jspecify.annotations.NullMarked;
