/** The rings that carry rows, watermarks and barriers from one task to another. */
@NullMarked
package dev.millrace.internal.runtime.shuffle;

import org.jspecify.annotations.NullMarked;
