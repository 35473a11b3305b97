/** Feeds a flow from Java code and reads what it writes, for tests and experiments. */
@NullMarked
package dev.millrace.memory;

import org.jspecify.annotations.NullMarked;
