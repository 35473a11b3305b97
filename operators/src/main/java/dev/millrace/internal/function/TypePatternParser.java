package dev.millrace.internal.function;

import dev.millrace.internal.function.TypePattern.Container;
import dev.millrace.internal.function.TypePattern.Family;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Reads the text of a {@link Sql} annotation. A mistake in it is the programmer's. */
final class TypePatternParser {
  private final String text;
  private int at;

  private TypePatternParser(String text) {
    this.text = text;
  }

  static TypePattern parse(String text) {
    TypePatternParser parser = new TypePatternParser(text);
    TypePattern pattern = parser.accept("(") ? parser.lambda() : parser.alternatives();
    if (!text.substring(parser.at).isBlank()) {
      throw parser.malformed();
    }
    return pattern;
  }

  private TypePattern lambda() {
    List<TypePattern> parameters = new ArrayList<>();
    int required = 0;
    do {
      parameters.add(single());
      required += accept("?") ? 0 : 1;
    } while (accept(","));
    expect(")");
    expect("->");
    return new TypePattern.LambdaOf(parameters, required, alternatives());
  }

  private TypePattern alternatives() {
    List<TypePattern> options = new ArrayList<>();
    do {
      options.add(single());
    } while (accept("|"));
    return options.size() == 1 ? options.get(0) : new TypePattern.OneOf(options);
  }

  private TypePattern single() {
    if (accept("#")) {
      return new TypePattern.SameAs(Integer.parseInt(word()));
    }
    String word = word();
    if (word.length() == 1 && Character.isUpperCase(word.charAt(0))) {
      return new TypePattern.Variable(word.charAt(0));
    }
    String name = word.toUpperCase(Locale.ROOT);
    if (accept("<")) {
      return container(name);
    }
    if (name.equals("DECIMAL") && accept("(")) {
      int precision = Integer.parseInt(word());
      expect(",");
      DataType type = new DecimalType(precision, Integer.parseInt(word()));
      expect(")");
      return new TypePattern.Exact(type);
    }
    for (Family family : Family.values()) {
      if (family.name().equals(name)) {
        return family;
      }
    }
    return new TypePattern.Exact(AtomicType.valueOf(name));
  }

  private TypePattern container(String kind) {
    List<String> names = new ArrayList<>();
    List<TypePattern> members = new ArrayList<>();
    do {
      if (kind.equals("STRUCT")) {
        names.add(word());
        accept(":");
      }
      members.add(alternatives());
    } while (accept(","));
    expect(">");
    DataType shape =
        switch (kind) {
          case "ARRAY" -> new ArrayType(AtomicType.VOID);
          case "MAP" -> new MapType(AtomicType.VOID, AtomicType.VOID);
          case "STRUCT" -> StructType.of(names, Collections.nCopies(names.size(), AtomicType.VOID));
          default -> throw malformed();
        };
    if (shape.memberTypes().size() != members.size()) {
      throw malformed();
    }
    return new Container(shape, members);
  }

  private String word() {
    skipSpaces();
    int from = at;
    while (at < text.length() && Character.isJavaIdentifierPart(text.charAt(at))) {
      at++;
    }
    if (at == from) {
      throw malformed();
    }
    return text.substring(from, at);
  }

  private boolean accept(String symbol) {
    skipSpaces();
    boolean found = text.startsWith(symbol, at);
    at += found ? symbol.length() : 0;
    return found;
  }

  private void expect(String symbol) {
    if (!accept(symbol)) {
      throw malformed();
    }
  }

  private void skipSpaces() {
    while (text.startsWith(" ", at)) {
      at++;
    }
  }

  private IllegalArgumentException malformed() {
    return new IllegalArgumentException("Malformed type pattern at %d: %s".formatted(at, text));
  }
}
