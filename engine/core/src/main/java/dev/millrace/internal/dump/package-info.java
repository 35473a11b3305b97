/** Shows stored state as JSON rows, from nothing but a checkpoint. */
@NullMarked
package dev.millrace.internal.dump;

import org.jspecify.annotations.NullMarked;
