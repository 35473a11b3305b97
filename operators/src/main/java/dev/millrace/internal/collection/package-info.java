/** Sorting, comparing and building arrays and maps, for the SQL functions on them. */
@NullMarked
package dev.millrace.internal.collection;

import org.jspecify.annotations.NullMarked;
