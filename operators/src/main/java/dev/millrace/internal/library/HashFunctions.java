package dev.millrace.internal.library;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.hash.ArgumentHasher;
import dev.millrace.internal.hash.Digests;
import dev.millrace.internal.hash.Murmur3;
import dev.millrace.internal.hash.XxHash64;
import dev.millrace.internal.row.Value;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Hashes, checksums and digests. */
public final class HashFunctions {
  private HashFunctions() {}

  @SqlFunction(
      name = "hash",
      summary = "Spark's 32-bit Murmur3 hash of the arguments, which may not hold maps.",
      example = "hash('a', 1)",
      result = "532252686")
  public static int hash(
      @Sql(value = "any", atLeast = 1) @Nullable Value[] values,
      @Scratch ArgumentHasher hasher,
      @Scratch Murmur3 function) {
    return (int) hasher.hash(function, values);
  }

  @SqlFunction(
      name = "xxhash64",
      summary = "Spark's 64-bit xxHash of the arguments, which may not hold maps.",
      example = "xxhash64('a', 1)",
      result = "-4810547614043336770")
  public static long xxHash64(
      @Sql(value = "any", atLeast = 1) @Nullable Value[] values,
      @Scratch ArgumentHasher hasher,
      @Scratch XxHash64 function) {
    return hasher.hash(function, values);
  }

  @SqlFunction(
      name = "crc32",
      summary = "The CRC-32 checksum.",
      example = "crc32('123456789')",
      result = "3421780262")
  public static long crc32(@Sql("binary") Bytes input, @Scratch CRC32 checksum) {
    checksum.reset();
    checksum.update(input.array(), input.offset(), input.length());
    return checksum.getValue();
  }

  @SqlFunction(
      name = "md5",
      summary = "The MD5 digest, in hexadecimal.",
      example = "md5('abc')",
      result = "900150983cd24fb0d6963f7d28e17f72")
  public static Bytes md5(@Sql("binary") Bytes input, @Scratch Digests digests) {
    return digests.hex("MD5", input);
  }

  @SqlFunction(
      name = "sha1",
      aliases = "sha",
      summary = "The SHA-1 digest, in hexadecimal.",
      example = "sha1('abc')",
      result = "a9993e364706816aba3e25717850c26c9cd0d89d")
  public static Bytes sha1(@Sql("binary") Bytes input, @Scratch Digests digests) {
    return digests.hex("SHA-1", input);
  }

  @SqlFunction(
      name = "sha2",
      summary =
          "The SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal; NULL for other sizes.",
      example = "left(sha2('abc', 256), 16)",
      result = "ba7816bf8f01cfea")
  public static @Nullable Bytes sha2(
      @Sql("binary") Bytes input, int bits, @Scratch Digests digests) {
    return switch (bits) {
      case 224 -> digests.hex("SHA-224", input);
      case 0, 256 -> digests.hex("SHA-256", input);
      case 384 -> digests.hex("SHA-384", input);
      case 512 -> digests.hex("SHA-512", input);
      default -> null;
    };
  }
}
