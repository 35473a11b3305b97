/** The state variables and timers that users' processors see. */
@NullMarked
package dev.millrace.internal.processor;

import org.jspecify.annotations.NullMarked;
