package dev.millrace.internal.s3;

import dev.millrace.internal.storage.Location;
import dev.millrace.internal.storage.Storage;

/** The prefix is empty or ends with a slash. */
record S3Location(String bucket, String prefix) implements Location {
  @Override
  public S3Location resolve(String folder) {
    return new S3Location(bucket, prefix + folder + "/");
  }

  @Override
  public Storage open() {
    return new S3Storage(new Bucket(Clients.create(), this));
  }

  String key(String name) {
    return prefix + name;
  }

  String describe(String name) {
    return name.isEmpty() ? toString() : this + "/" + name;
  }

  @Override
  public String toString() {
    String address = "s3://" + bucket + "/" + prefix;
    return address.substring(0, address.length() - 1);
  }
}
