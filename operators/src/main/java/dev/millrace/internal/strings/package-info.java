/** Searching, matching, recasing and formatting text, for the SQL functions on strings. */
@NullMarked
package dev.millrace.internal.strings;

import org.jspecify.annotations.NullMarked;
