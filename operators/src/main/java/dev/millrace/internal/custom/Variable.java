package dev.millrace.internal.custom;

import dev.millrace.internal.bytes.Bytes;

/**
 * A state variable that users' code has declared.
 *
 * @param type a fingerprint of its kind and types, which each of its entries carries
 * @param ttlMicros how long an entry lives after it was written; 0 for ever
 */
public record Variable(Bytes name, int type, long ttlMicros) {}
