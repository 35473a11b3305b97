/** What trials found, and the file that holds it. */
@NullMarked
package dev.millrace.internal.benchmark.result;

import org.jspecify.annotations.NullMarked;
