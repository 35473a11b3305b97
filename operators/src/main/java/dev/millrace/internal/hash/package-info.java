/** The hashes of SQL values, bit for bit as Spark computes them. */
@NullMarked
package dev.millrace.internal.hash;

import org.jspecify.annotations.NullMarked;
