/** Reads a pipeline file, YAML or JSON, and places every mistake in it. */
@NullMarked
package dev.millrace.internal.pipelinefile;

import org.jspecify.annotations.NullMarked;
