/** What the peers share: the trial's settings, and the JSON and arithmetic of the workloads. */
@NullMarked
package dev.millrace.internal.peer.common;

import org.jspecify.annotations.NullMarked;
