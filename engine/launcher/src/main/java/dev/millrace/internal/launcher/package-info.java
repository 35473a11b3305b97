/** The commands of {@code bin/millrace}. */
@NullMarked
package dev.millrace.internal.launcher;

import org.jspecify.annotations.NullMarked;
