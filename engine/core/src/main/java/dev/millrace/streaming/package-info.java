/** Running flows: their handles, progress reports and listeners, under Spark's names. */
@NullMarked
package dev.millrace.streaming;

import org.jspecify.annotations.NullMarked;
