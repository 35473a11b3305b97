/** The calendar, time zones, and the text of dates, timestamps and intervals. */
@NullMarked
package dev.millrace.internal.time;

import org.jspecify.annotations.NullMarked;
