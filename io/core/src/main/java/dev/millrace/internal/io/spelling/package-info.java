/** Numbers, dates and names as people and spreadsheets write them in files. */
@NullMarked
package dev.millrace.internal.io.spelling;

import org.jspecify.annotations.NullMarked;
