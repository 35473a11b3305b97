/** Clocks, and how the watermarks of many inputs become one. */
@NullMarked
package dev.millrace.internal.runtime.time;

import org.jspecify.annotations.NullMarked;
