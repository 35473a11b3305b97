/** Compiles programs to Java classes with Janino. */
@NullMarked
package dev.millrace.internal.codegen;

import org.jspecify.annotations.NullMarked;
