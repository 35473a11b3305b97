/** Protobuf messages from and to rows, by Spark's type mapping. */
@NullMarked
package dev.millrace.internal.formats.protobuf;

import org.jspecify.annotations.NullMarked;
