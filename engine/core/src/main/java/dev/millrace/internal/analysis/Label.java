package dev.millrace.internal.analysis;

import java.util.List;
import java.util.Locale;

/**
 * What a column can be called.
 *
 * @param qualifier the name of its relation, or empty
 * @param origin shared by the copies of one column, which do not make its name ambiguous
 * @param hidden whether only a qualified name finds it, as with a side's own key after USING
 */
record Label(String name, String qualifier, Object origin, boolean hidden) {
  Label(String name, String qualifier, Object origin) {
    this(name, qualifier, origin, false);
  }

  static Label fresh(String name) {
    return new Label(name, "", new Object());
  }

  /** The relation {@code shop.orders} also answers to {@code orders}. */
  boolean isIn(List<String> relation) {
    String written = String.join(".", relation).toLowerCase(Locale.ROOT);
    String own = qualifier.toLowerCase(Locale.ROOT);
    return relation.isEmpty() ? !hidden : own.equals(written) || own.endsWith("." + written);
  }

  String qualifiedName() {
    return qualifier.isEmpty() ? name : qualifier + "." + name;
  }
}
