/** Operators that run users' code, and the state that such code keeps. */
@NullMarked
package dev.millrace.internal.custom;

import org.jspecify.annotations.NullMarked;
