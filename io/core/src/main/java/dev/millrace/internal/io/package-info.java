/** The contracts between the engine and its sources and sinks. */
@NullMarked
package dev.millrace.internal.io;

import org.jspecify.annotations.NullMarked;
