/** A flow's checkpoints: sealing, publishing, restoring, merging and pruning. */
@NullMarked
package dev.millrace.internal.checkpoint;

import org.jspecify.annotations.NullMarked;
