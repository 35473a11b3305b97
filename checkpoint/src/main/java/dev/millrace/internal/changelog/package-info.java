/** Logs of changes to keyed state: written by tasks, then sorted by key group and merged. */
@NullMarked
package dev.millrace.internal.changelog;

import org.jspecify.annotations.NullMarked;
