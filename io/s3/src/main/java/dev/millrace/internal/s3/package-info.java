/** Checkpoints on S3. */
@NullMarked
package dev.millrace.internal.s3;

import org.jspecify.annotations.NullMarked;
