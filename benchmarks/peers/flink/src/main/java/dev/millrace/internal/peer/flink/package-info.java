/** The workloads on Flink's DataStream API. */
@NullMarked
package dev.millrace.internal.peer.flink;

import org.jspecify.annotations.NullMarked;
