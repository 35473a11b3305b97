/** The statements of {@code bin/millrace sql}. */
@NullMarked
package dev.millrace.internal.shell;

import org.jspecify.annotations.NullMarked;
