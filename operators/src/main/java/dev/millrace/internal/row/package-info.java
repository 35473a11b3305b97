/** The binary row: the one encoding of rows, structs, arrays and maps. */
@NullMarked
package dev.millrace.internal.row;

import org.jspecify.annotations.NullMarked;
