/** What tasks measure, and the progress reports made from it. */
@NullMarked
package dev.millrace.internal.runtime.metrics;

import org.jspecify.annotations.NullMarked;
