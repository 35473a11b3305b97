/** Runs a planned flow: its tasks, their threads, checkpoints and restarts. */
@NullMarked
package dev.millrace.internal.runtime;

import org.jspecify.annotations.NullMarked;
