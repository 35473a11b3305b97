/** Keyed state as operators see it: tables and timers of bytes. */
@NullMarked
package dev.millrace.internal.state;

import org.jspecify.annotations.NullMarked;
