/** Avro records and container files, with Spark's mapping of types. */
@NullMarked
package dev.millrace.internal.formats.avro;

import org.jspecify.annotations.NullMarked;
