package dev.millrace.internal.storage;

import java.util.Set;

/** One kind of remote storage, found through {@link ServiceLoader}. */
public interface LocationProvider {
  /** In lower case. */
  Set<String> schemes();

  /** Checks what follows {@code scheme://}, without a request to the storage. */
  Location parse(String address);
}
