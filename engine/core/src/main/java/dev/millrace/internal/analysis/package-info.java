/** Resolves the names and types of a query, which gives its logical plan. */
@NullMarked
package dev.millrace.internal.analysis;

import org.jspecify.annotations.NullMarked;
