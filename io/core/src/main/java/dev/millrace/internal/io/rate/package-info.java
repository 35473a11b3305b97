/** A source of counting numbers at a set rate. */
@NullMarked
package dev.millrace.internal.io.rate;

import org.jspecify.annotations.NullMarked;
