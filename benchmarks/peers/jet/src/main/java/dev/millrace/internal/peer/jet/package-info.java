/** The workloads on Hazelcast Jet's pipeline API. */
@NullMarked
package dev.millrace.internal.peer.jet;

import org.jspecify.annotations.NullMarked;
