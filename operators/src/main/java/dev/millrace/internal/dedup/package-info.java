/** Drops rows whose key has been seen. */
@NullMarked
package dev.millrace.internal.dedup;

import org.jspecify.annotations.NullMarked;
