package dev.millrace.internal.strings;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.text.Ascii;
import dev.millrace.internal.text.NumberPrinter;
import java.util.Arrays;

/**
 * Prints numbers in one {@link NumberPicture}. Signs stay next to the digits, inside the padding.
 */
public final class PictureWriter {
  private final NumberPicture picture;
  private final int wholeDigits;
  private final BytesBuilder plain = new BytesBuilder();
  private final BytesBuilder out = new BytesBuilder();

  /**
   * One character for each digit of the format: a digit, a space, or # if the number does not fit.
   */
  private final byte[] digits;

  public PictureWriter(String format) {
    picture = NumberPicture.parse(format);
    wholeDigits = picture.wholeDigits();
    digits = new byte[wholeDigits + picture.scale()];
  }

  /** The text, valid until the next call. */
  public Bytes write(Decimal value) {
    boolean negative = value.signum() < 0;
    layOutDigits(value);
    out.clear();
    if (negative && picture.suffix().equals("PR")) {
      out.append('<');
    }
    writeSign(picture.prefix(), negative);
    if (picture.dollar()) {
      out.append('$');
    }
    writeWhole();
    if (picture.point()) {
      if (last() == ' ') {
        out.array()[out.length() - 1] = '0';
      }
      out.append(picture.scale() > 0 ? '.' : ' ').append(digits, wholeDigits, picture.scale());
    }
    writeSign(picture.suffix(), negative);
    return out.view();
  }

  private void layOutDigits(Decimal value) {
    NumberPrinter.appendDecimal(plain.clear(), value);
    byte[] text = plain.array();
    int end = plain.length();
    int point = value.scale() > 0 ? end - value.scale() - 1 : end;
    int start = 0;
    while (start < point && (text[start] == '-' || text[start] == '0')) {
      start++;
    }
    while (end > point && text[end - 1] == '0') {
      end--;
    }
    int fraction = Math.max(0, end - point - 1);
    if (point - start > wholeDigits || fraction > picture.scale()) {
      Arrays.fill(digits, (byte) '#');
      return;
    }
    Arrays.fill(digits, 0, wholeDigits, (byte) ' ');
    Arrays.fill(digits, wholeDigits, digits.length, (byte) '0');
    System.arraycopy(text, start, digits, wholeDigits - (point - start), point - start);
    System.arraycopy(text, end - fraction, digits, wholeDigits, fraction);
  }

  private void writeWhole() {
    int next = 0;
    for (int i = 0; i < picture.groups().size(); i++) {
      if (i > 0 && Ascii.isDigit(last())) {
        out.append(',');
      } else if (i > 0) {
        pad();
      }
      String group = picture.groups().get(i);
      for (int k = 0; k < group.length(); k++) {
        byte digit = digits[next++];
        if (digit != ' ') {
          out.append(digit);
        } else if (group.charAt(0) == '0') {
          out.append('0');
        } else {
          pad();
        }
      }
    }
  }

  /** Adds a space, in front of any signs that have just been written. */
  private void pad() {
    byte[] text = out.append(' ').array();
    for (int at = out.length() - 1; at > 0 && "+-<".indexOf(text[at - 1]) >= 0; at--) {
      text[at] = text[at - 1];
      text[at - 1] = ' ';
    }
  }

  private void writeSign(String sign, boolean negative) {
    if (sign.isEmpty()) {
      return;
    }
    if (!negative && !sign.equals("S")) {
      out.appendAscii(sign.equals("PR") ? "  " : " ");
      return;
    }
    byte[] text = out.append(' ').array();
    int at = out.length() - 1;
    while (at > 0 && text[at - 1] == ' ') {
      at--;
    }
    text[at] = (byte) (sign.equals("PR") ? '>' : negative ? '-' : '+');
  }

  private int last() {
    return out.length() == 0 ? -1 : out.array()[out.length() - 1];
  }
}
