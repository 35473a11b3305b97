/** Session windows: aggregates over runs of rows that no gap separates. */
@NullMarked
package dev.millrace.internal.session;

import org.jspecify.annotations.NullMarked;
