/** Users' functions in Java and Scala. */
@NullMarked
package dev.millrace.internal.udf;

import org.jspecify.annotations.NullMarked;
