/**
 * The embedded API: {@link dev.millrace.Pipeline} for several flows, {@link dev.millrace.Session}
 * for one at a time.
 */
@NullMarked
package dev.millrace;

import org.jspecify.annotations.NullMarked;
