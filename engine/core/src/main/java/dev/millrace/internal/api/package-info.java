/** What the public API is made of, and users need not see. */
@NullMarked
package dev.millrace.internal.api;

import org.jspecify.annotations.NullMarked;
