/** The sink that prints rows. */
@NullMarked
package dev.millrace.internal.io.console;

import org.jspecify.annotations.NullMarked;
