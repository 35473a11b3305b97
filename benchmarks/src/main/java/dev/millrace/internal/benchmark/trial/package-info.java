/** One engine on one workload: started, loaded, measured and checked. */
@NullMarked
package dev.millrace.internal.benchmark.trial;

import org.jspecify.annotations.NullMarked;
