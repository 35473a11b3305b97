/** Tasks: bounded steps of work that know nothing of threads. */
@NullMarked
package dev.millrace.internal.runtime.task;

import org.jspecify.annotations.NullMarked;
