/** The sources, sinks and replay behind the public test driver. */
@NullMarked
package dev.millrace.internal.driver;

import org.jspecify.annotations.NullMarked;
