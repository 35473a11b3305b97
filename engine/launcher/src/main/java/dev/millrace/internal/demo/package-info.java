/** A broker, generated payments and the fraud example, in one process. */
@NullMarked
package dev.millrace.internal.demo;

import org.jspecify.annotations.NullMarked;
