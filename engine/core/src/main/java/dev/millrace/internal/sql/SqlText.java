package dev.millrace.internal.sql;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.sql.grammar.SparkSqlLexer;
import dev.millrace.internal.sql.grammar.SparkSqlParser;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** One piece of SQL: runs the generated parser over it, within limits, and locates its parts. */
final class SqlText {
  static final int MAX_CHARS = 1_000_000;
  static final int MAX_NESTING = 100;

  /** A level of parentheses or of calls passes through at most this many rules. */
  private static final int RULES_PER_LEVEL = 7;

  private final String text;

  /** ANTLR counts code points, a place counts chars; this maps the first to the second. */
  private final int[] charOffsets;

  SqlText(String text) {
    if (text.length() > MAX_CHARS) {
      throw new AnalysisException(
          "SQL_TOO_LONG",
          "The SQL has %d characters; the limit is %d. Split it into views."
              .formatted(text.length(), MAX_CHARS));
    }
    this.text = text;
    charOffsets = new int[text.codePointCount(0, text.length()) + 1];
    for (int i = 1; i < charOffsets.length; i++) {
      charOffsets[i] = text.offsetByCodePoints(charOffsets[i - 1], 1);
    }
  }

  /** Tries the quick SLL prediction first; only its failure needs the exact one to confirm it. */
  <T> T parse(Function<SparkSqlParser, T> rule) {
    CommonTokenStream tokens =
        new CommonTokenStream(new SparkSqlLexer(CharStreams.fromString(text)));
    try {
      return rule.apply(new BoundedParser(tokens, PredictionMode.SLL));
    } catch (ParseCancellationException unconfirmed) {
      tokens.seek(0);
      try {
        return rule.apply(new BoundedParser(tokens, PredictionMode.LL));
      } catch (ParseCancellationException e) {
        tokens.fill();
        throw new SyntaxErrors(this, tokens.getTokens())
            .explain((RecognitionException) Objects.requireNonNull(e.getCause()));
      }
    }
  }

  Place place(ParserRuleContext node) {
    return place(node.getStart(), node.getStop());
  }

  Place place(Token first, Token last) {
    int start = charOffsets[first.getStartIndex()];
    return new Place.InText(text, start, charOffsets[last.getStopIndex() + 1] - start);
  }

  AnalysisException error(ParserRuleContext node, String errorClass, String detail) {
    return new AnalysisException(errorClass, detail).at(place(node));
  }

  /** The name that an identifier stands for, without its backquotes. */
  static String name(ParserRuleContext identifier) {
    String word = identifier.getStart().getText();
    return word.startsWith("`") ? word.substring(1, word.length() - 1).replace("``", "`") : word;
  }

  static List<String> names(List<? extends ParserRuleContext> identifiers) {
    return identifiers.stream().map(SqlText::name).toList();
  }

  static List<String> parts(SparkSqlParser.QualifiedNameContext node) {
    return Stream.concat(Stream.of(name(node.identifier())), names(node.name()).stream()).toList();
  }

  /** Stops at the first mistake, and before nesting can exhaust the stack. */
  private final class BoundedParser extends SparkSqlParser {
    BoundedParser(CommonTokenStream tokens, PredictionMode mode) {
      super(tokens);
      removeErrorListeners();
      setErrorHandler(new BailErrorStrategy());
      getInterpreter().setPredictionMode(mode);
    }

    @Override
    public void enterRule(ParserRuleContext node, int state, int rule) {
      checkDepth(node);
      super.enterRule(node, state, rule);
    }

    @Override
    public void enterRecursionRule(ParserRuleContext node, int state, int rule, int precedence) {
      checkDepth(node);
      super.enterRecursionRule(node, state, rule, precedence);
    }

    private void checkDepth(ParserRuleContext node) {
      if (node.depth() > (MAX_NESTING + 2) * RULES_PER_LEVEL) {
        throw new AnalysisException(
                "NESTING_TOO_DEEP",
                "The SQL nests more than %d levels deep. Name its inner parts with aliases or WITH."
                    .formatted(MAX_NESTING))
            .at(place(getCurrentToken(), getCurrentToken()));
      }
    }
  }
}
