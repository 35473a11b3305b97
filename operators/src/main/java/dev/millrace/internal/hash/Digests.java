package dev.millrace.internal.hash;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** The message digests of one call, each made when first needed. */
public final class Digests {
  private final Map<String, MessageDigest> byAlgorithm = new HashMap<>();
  private final byte[] digest = new byte[64];
  private final BytesBuilder hex = new BytesBuilder();

  /** The digest in lower-case hexadecimal, valid until the next call. */
  public Bytes hex(String algorithm, Bytes input) {
    try {
      MessageDigest function = byAlgorithm.get(algorithm);
      if (function == null) {
        function = MessageDigest.getInstance(algorithm);
        byAlgorithm.put(algorithm, function);
      }
      function.update(input.array(), input.offset(), input.length());
      int length = function.digest(digest, 0, digest.length);
      hex.clear();
      for (int i = 0; i < length; i++) {
        hex.append(HexFormat.of().toHighHexDigit(digest[i]))
            .append(HexFormat.of().toLowHexDigit(digest[i]));
      }
      return hex.view();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot compute " + algorithm, e);
    }
  }
}
