/** Reusable views and builders of bytes, for code that must not allocate. */
@NullMarked
package dev.millrace.internal.bytes;

import org.jspecify.annotations.NullMarked;
