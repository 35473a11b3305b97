package dev.millrace.internal.strings;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.text.Ascii;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.text.Utf8;
import dev.millrace.internal.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Reads numbers in one {@link NumberPicture}. */
public final class PictureReader {
  private final NumberPicture picture;
  private final DecimalType type;
  private final NumberParser parser = new NumberParser();
  private final BytesBuilder digits = new BytesBuilder();
  private final Decimal result = new Decimal();
  private final Bytes text = new Bytes();

  /** The digits in each group of the text, from left to right. */
  private final int[] groupSizes;

  private int at;
  private boolean negative;

  public PictureReader(String format) {
    picture = NumberPicture.parse(format);
    type = picture.type();
    groupSizes = new int[picture.groups().size()];
  }

  public String format() {
    return picture.text();
  }

  /** The number, valid until the next call; null if the text does not match. */
  public @Nullable Decimal read(Bytes input) {
    text.wrap(input);
    digits.clear();
    at = 0;
    negative = false;
    boolean bracketed = picture.suffix().equals("PR") && take('<');
    readSign(picture.prefix());
    if ((picture.dollar() && !take('$')) || (groupSizes.length > 0 && !readWhole())) {
      return null;
    }
    int fractionDigits = 0;
    if (picture.point() && take('.')) {
      digits.append('.');
      fractionDigits = picture.scale() > 0 ? readDigits() : 0;
    }
    readSign(picture.suffix());
    if ((bracketed && !take('>'))
        || at < text.length()
        || fractionDigits > picture.scale()
        || !parser.parseDecimal(digits.array(), 0, digits.length(), result)
        || !Decimals.toType(result, type.precision(), type.scale(), result)) {
      return null;
    }
    return negative != bracketed ? Decimals.negate(result, result) : result;
  }

  /** Groups pair up from the right. One that starts with 0 in the format has to be full. */
  private boolean readWhole() {
    int count = 0;
    do {
      if (count == groupSizes.length) {
        return false;
      }
      groupSizes[count++] = readDigits();
    } while (take(','));
    for (int i = groupSizes.length - 1; i >= 0; i--) {
      String group = picture.groups().get(i);
      int size = count > 0 ? groupSizes[--count] : 0;
      if (group.charAt(0) == '0' ? size != group.length() : size > group.length()) {
        return false;
      }
    }
    return true;
  }

  private int readDigits() {
    int before = digits.length();
    for (; at < text.length(); at = Utf8.next(text, at)) {
      int character = Utf8.decode(text, at);
      if (Ascii.isDigit(character)) {
        digits.append((byte) character);
      } else if (!Character.isWhitespace(character)) {
        break;
      }
    }
    return digits.length() - before;
  }

  private void readSign(String sign) {
    if (sign.equals("S") ? !take('+') : sign.equals("MI")) {
      negative ^= take('-');
    }
  }

  private boolean take(char wanted) {
    boolean found = at < text.length() && text.byteAt(at) == wanted;
    if (found) {
      at++;
    }
    return found;
  }
}
