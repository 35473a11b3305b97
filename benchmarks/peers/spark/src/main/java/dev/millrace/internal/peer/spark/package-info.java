/** The workloads on Spark's real-time mode. */
@NullMarked
package dev.millrace.internal.peer.spark;

import org.jspecify.annotations.NullMarked;
