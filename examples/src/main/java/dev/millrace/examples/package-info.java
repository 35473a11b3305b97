/** The pipelines in {@code examples/pipelines}, written with the Java API. */
@NullMarked
package dev.millrace.examples;

import org.jspecify.annotations.NullMarked;
