/** Parses and prints numbers and booleans as UTF-8 bytes, without allocating. */
@NullMarked
package dev.millrace.internal.text;

import org.jspecify.annotations.NullMarked;
