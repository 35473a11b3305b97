/** What an operator is, and what it is handed. */
@NullMarked
package dev.millrace.internal.operator;

import org.jspecify.annotations.NullMarked;
