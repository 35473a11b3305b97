package dev.millrace.internal.library;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.collection.MapBuilder;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Prepared;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.strings.LikePattern;
import dev.millrace.internal.strings.Regex;
import dev.millrace.internal.types.AtomicType;
import org.jspecify.annotations.Nullable;

/** LIKE, and the functions of regular expressions. */
public final class PatternFunctions {

  private PatternFunctions() {}

  @SqlFunction(
      name = "like",
      summary =
          "Whether the whole text matches a pattern in which `_` is any character and `%` any run of them.",
      example = "'millrace' LIKE 'm_ll%'",
      result = "true")
  public static Expr like(
      Expressions sql,
      @Sql("string") Expr text,
      @Sql("string") Expr pattern,
      @Sql("string") @Default("\\") Expr escape) {
    if (!(escape instanceof Literal literal
        && literal.value() instanceof String character
        && character.length() == 1)) {
      throw new AnalysisException(
          "INVALID_ESCAPE_CHAR", "The escape of LIKE must be a literal of one character.");
    }
    return sql.invoke(
        "like", PatternFunctions.class, "matches", AtomicType.BOOLEAN, text, pattern, escape);
  }

  /** The pattern has already read the escape. */
  public static boolean matches(Bytes text, @Prepared LikePattern pattern, Bytes escape) {
    return pattern.matches(text);
  }

  @SqlFunction(
      name = "ilike",
      summary = "LIKE in any letter case.",
      example = "'Millrace' ILIKE 'mILL%'",
      result = "true")
  public static Expr likeIgnoringCase(
      Expressions sql,
      @Sql("string") Expr text,
      @Sql("string") Expr pattern,
      @Sql("string") @Default("\\") Expr escape) {
    return like(sql, sql.call("lower", text), sql.call("lower", pattern), escape);
  }

  @SqlFunction(
      name = "regexp_like",
      aliases = {"rlike", "regexp"},
      summary = "Whether a Java regular expression matches anywhere in the text.",
      example = "'gate 12' RLIKE '[0-9]+$'",
      result = "true")
  public static boolean regexpLike(Bytes text, @Prepared Regex regex) {
    return regex.on(text).find();
  }

  @SqlFunction(
      name = "regexp_count",
      summary = "How often a regular expression matches.",
      example = "regexp_count('a1b22', '[0-9]+')",
      result = "2")
  public static int regexpCount(Bytes text, @Prepared Regex regex) {
    int count = 0;
    regex.on(text);
    while (regex.find()) {
      count++;
    }
    return count;
  }

  @SqlFunction(
      name = "regexp_instr",
      summary = "The position, from 1, of the first match of a regular expression, or 0.",
      example = "regexp_instr('gate 12', '[0-9]')",
      result = "6")
  public static int regexpInstr(Bytes text, @Prepared Regex regex, @Default("0") int ignoredGroup) {
    return regex.on(text).find() ? regex.matchIndex() + 1 : 0;
  }

  @SqlFunction(
      name = "regexp_extract",
      summary = "A group, by default the first, of the first match; empty if there is none.",
      example = "regexp_extract('id=42', 'id=([0-9]+)')",
      result = "42")
  public static Bytes regexpExtract(
      Bytes text, @Prepared Regex regex, @Default("1") int group, @Scratch BytesBuilder out) {
    if (regex.on(text).find()) {
      regex.appendGroup(group, out);
    }
    return out.view();
  }

  @SqlFunction(
      name = "regexp_extract_all",
      summary = "A group, by default the first, of every match.",
      example = "regexp_extract_all('a=1, b=2', '(.)=')",
      result = "[a, b]")
  @Sql("array<string>")
  public static Row regexpExtractAll(
      Bytes text, @Prepared Regex regex, @Default("1") int group, @Scratch RowWriter out) {
    out.start(0);
    regex.on(text);
    while (regex.find()) {
      int from = out.data().length();
      regex.appendGroup(group, out.data());
      out.setAppended(out.add(), from);
    }
    return out.finish();
  }

  @SqlFunction(
      name = "regexp_substr",
      summary = "The first match of a regular expression; NULL if there is none, or it is empty.",
      example = "regexp_substr('gate 12', '[0-9]+')",
      result = "12")
  public static @Nullable Bytes regexpSubstr(
      Bytes text, @Prepared Regex regex, @Scratch BytesBuilder out) {
    Bytes match = regexpExtract(text, regex, 0, out);
    return match.length() == 0 ? null : match;
  }

  @SqlFunction(
      name = "regexp_replace",
      summary =
          "Replaces every match from an optional position. In the replacement, `$1` is the first group.",
      example = "regexp_replace('a=1', '(.)=(.)', '$2=$1')",
      result = "1=a")
  public static Expr regexpReplace(
      Expressions sql,
      @Sql("string") Expr text,
      @Sql("string") Expr regex,
      @Sql("string") Expr replacement,
      @Sql(value = "int", constant = true) @Default("1") Expr position) {
    if (((Literal) position).value() instanceof Integer start && start < 1) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
          "`regexp_replace` cannot start at position %d. Count from 1.".formatted(start));
    }
    return sql.invoke(
        "regexp_replace",
        PatternFunctions.class,
        "replaceAll",
        AtomicType.STRING,
        text,
        regex,
        replacement,
        position);
  }

  public static Bytes replaceAll(
      Bytes text,
      @Prepared Regex regex,
      Bytes replacement,
      int position,
      @Scratch BytesBuilder out) {
    regex.on(text).replaceAll(replacement, position - 1, out);
    return out.view();
  }

  @SqlFunction(
      name = "split",
      summary =
          "The parts between the matches of a regular expression; at most as many as a positive limit.",
      example = "split('a, b,c', ', ?')",
      result = "[a, b, c]")
  @Sql("array<string>")
  public static Row split(
      Bytes text, @Prepared Regex regex, @Default("-1") int limit, @Scratch RowWriter out) {
    return regex.split(text, limit, out).finish();
  }

  @SqlFunction(
      name = "str_to_map",
      summary =
          "A map from text that two regular expressions, by default a comma and a colon, split into entries and then keys and values.",
      example = "str_to_map('a=1&b', '&', '=')",
      result = "{a -> 1, b -> null}")
  @Sql("map<string,string>")
  public static Row stringToMap(
      Bytes text,
      @Default(",") @Prepared Regex betweenEntries,
      @Default(":") @Prepared Regex afterKey,
      @Scratch Bytes view,
      @Scratch RowWriter entries,
      @Scratch RowWriter entry,
      @Scratch MapBuilder map) {
    Row texts = split(text, betweenEntries, -1, entries);
    RowWriter out = map.start();
    for (int i = 0; i < texts.size(); i++) {
      Row keyAndValue = split(texts.getBytes(i, view), afterKey, 2, entry);
      out.addAll(keyAndValue);
      if (keyAndValue.size() == 1) {
        out.add();
      }
    }
    return map.finish();
  }
}
