/** Parses SQL text into unresolved trees. */
@NullMarked
package dev.millrace.internal.sql;

import org.jspecify.annotations.NullMarked;
