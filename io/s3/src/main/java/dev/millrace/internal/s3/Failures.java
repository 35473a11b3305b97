package dev.millrace.internal.s3;

import dev.millrace.internal.storage.StorageException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/**
 * Words the SDK's failures. Its messages can quote keys and signed requests, so they are dropped.
 */
final class Failures {
  private static final String KEYS =
      "Check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, or the profile or role in use.";

  private Failures() {}

  static IOException of(Exception failure, S3Location location, String name) {
    if (failure instanceof NoSuchKeyException) {
      return new NoSuchFileException(location.describe(name));
    }
    if (failure instanceof AbortedException) {
      return new InterruptedIOException("interrupted");
    }
    if (failure instanceof AwsServiceException answer) {
      return refusal(answer, location);
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException || cause instanceof ApiCallAttemptTimeoutException) {
        return new StorageException(
            "no answer from S3: " + cause.getMessage(),
            "Check that the server is up, and the network and AWS_ENDPOINT_URL_S3.");
      }
    }
    return String.valueOf(failure.getMessage()).contains("credentials")
        ? new StorageException("no AWS credentials were found", KEYS)
        : new StorageException(
            "the S3 client failed with " + failure.getClass().getSimpleName(),
            "Check the AWS settings, and that the endpoint is an S3 server.");
  }

  /** Whether a conditional write met another object than it expected, or a rival write. */
  static boolean isConflict(SdkException failure) {
    return failure instanceof NoSuchKeyException
        || (failure instanceof AwsServiceException answer
            && (answer.statusCode() == 412 || answer.statusCode() == 409));
  }

  private static StorageException refusal(AwsServiceException answer, S3Location location) {
    String code =
        Optional.ofNullable(answer.awsErrorDetails()).map(AwsErrorDetails::errorCode).orElse("");
    String fix =
        switch (code) {
          case "NoSuchBucket" ->
              "Create the bucket `%s`, or correct its name.".formatted(location.bucket());
          case "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken" ->
              KEYS;
          case "AccessDenied" ->
              "Allow s3:ListBucket, s3:GetObject, s3:PutObject, s3:DeleteObject and s3:AbortMultipartUpload there.";
          case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
              "Set AWS_REGION to the bucket's region.";
          case "RequestTimeTooSkewed" -> "Correct this machine's clock.";
          default -> "Check the server's health and free space.";
        };
    return new StorageException(
        "S3 answered %d %s".formatted(answer.statusCode(), code).strip(), fix);
  }
}
