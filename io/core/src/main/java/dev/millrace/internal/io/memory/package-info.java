/** The source and the sink that keep rows on the heap, found by name. */
@NullMarked
package dev.millrace.internal.io.memory;

import org.jspecify.annotations.NullMarked;
