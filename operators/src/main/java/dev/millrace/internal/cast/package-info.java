/** Spark's ANSI casts: which exist, and the methods that generated code calls for them. */
@NullMarked
package dev.millrace.internal.cast;

import org.jspecify.annotations.NullMarked;
