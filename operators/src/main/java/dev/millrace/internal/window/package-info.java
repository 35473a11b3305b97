/** Tumbling and sliding windows of event time. */
@NullMarked
package dev.millrace.internal.window;

import org.jspecify.annotations.NullMarked;
