/** The SQL types. */
@NullMarked
package dev.millrace.internal.types;

import org.jspecify.annotations.NullMarked;
