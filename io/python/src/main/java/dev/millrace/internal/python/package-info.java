/** Python and pandas functions, which run in a worker process and exchange Arrow batches. */
@NullMarked
package dev.millrace.internal.python;

import org.jspecify.annotations.NullMarked;
