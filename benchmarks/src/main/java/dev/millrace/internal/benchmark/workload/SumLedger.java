package dev.millrace.internal.benchmark.workload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;
import org.agrona.collections.IntArrayList;

/**
 * Expects each user's counts from 1 up, each once and carrying the time of one of that user's
 * payments. Payments of different partitions may arrive in any order, so only the last sum is
 * known.
 */
final class SumLedger implements Ledger {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Payments payments;
  private final IntToLongFunction sentNanos;
  private final Map<String, Account> accounts = new HashMap<>();
  private int missing;
  private int wrong;
  private int repeated;

  private static final class Account {
    final IntArrayList payments = new IntArrayList();
    final BitSet seenCounts = new BitSet();
  }

  SumLedger(Payments payments, IntToLongFunction sentNanos) {
    this.payments = payments;
    this.sentNanos = sentNanos;
    this.missing = payments.size();
    for (int index = 0; index < payments.size(); index++) {
      accounts
          .computeIfAbsent(payments.userId(index), user -> new Account())
          .payments
          .addInt(index);
    }
  }

  @Override
  public OptionalLong accept(byte[] output) {
    JsonNode result = parse(output);
    Account account = accounts.get(result.path("user_id").asText());
    int count = result.path("n").asInt();
    long nanos = result.path("sent_ns").asLong();
    if (account == null || !fits(account.payments, count, result.path("total").asDouble(), nanos)) {
      wrong++;
      return OptionalLong.empty();
    }
    if (account.seenCounts.get(count)) {
      repeated++;
      return OptionalLong.empty();
    }
    account.seenCounts.set(count);
    missing--;
    return OptionalLong.of(nanos);
  }

  private boolean fits(IntArrayList own, int count, double total, long nanos) {
    if (count < 1 || count > own.size()) {
      return false;
    }
    boolean knownTime = false;
    long cents = 0;
    for (int i = 0; i < own.size(); i++) {
      cents += payments.cents(own.getInt(i));
      // The latest of that many payments cannot be one of those before.
      knownTime |= i >= count - 1 && sentNanos.applyAsLong(own.getInt(i)) == nanos;
    }
    return knownTime && (count < own.size() ? total > 0 : Math.round(total * 100) == cents);
  }

  private static JsonNode parse(byte[] output) {
    try {
      return JSON.readTree(output);
    } catch (IOException notJson) {
      return JSON.missingNode();
    }
  }

  @Override
  public int missing() {
    return missing;
  }

  @Override
  public int wrong() {
    return wrong;
  }

  @Override
  public int repeated() {
    return repeated;
  }
}
