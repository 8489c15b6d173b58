package dev.croniq.runner.common;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Amounts of bytes as people write them. As in systemd and Docker, each unit is 1,024 of the one before. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,2})?) ?([kmgt])(?:i?b|i)?");

    private Sizes() {}

    /** In the largest unit that it fills, to two decimals. */
    public static String format(long bytes) {
        int unit = Math.max(1, Math.min(4, (63 - Long.numberOfLeadingZeros(bytes)) / 10));
        BigDecimal amount =
                BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(1L << (10 * unit)), 2, RoundingMode.HALF_UP);
        return amount.stripTrailingZeros().toPlainString() + "KMGT".charAt(unit - 1) + "iB";
    }

    /** @throws IllegalArgumentException with a message for the user */
    public static long parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a size; write a number and a unit, such as 512MiB or 2GiB");
        }
        return (long) (Double.parseDouble(size.group(1)) * (1L << (10 * ("kmgt".indexOf(size.group(2)) + 1))));
    }
}
