/** The arithmetic operators: how their types resolve, and the methods that generated code calls. */
@NullMarked
package dev.millrace.internal.arithmetic;

import org.jspecify.annotations.NullMarked;
