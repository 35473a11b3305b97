/**
 * A bound, not an engine: the grouped sum on one thread, with no client library and no fault
 * handling.
 */
@NullMarked
package dev.millrace.internal.peer.wire;

import org.jspecify.annotations.NullMarked;
