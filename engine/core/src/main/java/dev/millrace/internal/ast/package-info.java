/** Queries and expressions as written, in SQL or with DataFrames, before names are resolved. */
@NullMarked
package dev.millrace.internal.ast;

import org.jspecify.annotations.NullMarked;
