package dev.croniq.schedule;

import dev.croniq.plugin.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words that schedules, windows and calendar rules share. Each reader answers -1 to a word that is not its own. */
final class Vocabulary {
    static final long WEEKDAYS = Bits.range(1, 5);
    static final long WEEKEND = 1 | (1 << 6);

    private static final Pattern TIME = Pattern.compile("([01]?\\d|2[0-3]):([0-5]\\d)");

    private Vocabulary() {}

    /** Splits at blanks and commas, drops quotes, and keeps a range together however it is spaced. */
    static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        for (String word : split(text.replace("\"", "").replace(',', ' '))) {
            int last = words.size() - 1;
            if (last >= 0 && continuesRange(words.get(last), word)) {
                words.set(last, words.get(last) + word);
            } else {
                words.add(word);
            }
        }
        return words;
    }

    private static boolean continuesRange(String start, String word) {
        int dots = start.indexOf("..");
        return dots < 0 ? word.startsWith("..") : dots == start.length() - 2;
    }

    /** Splits at blanks, the no-break space of pasted text included. */
    static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int end = 0; end <= text.length(); end++) {
            if (end == text.length() || isBlank(text.charAt(end))) {
                if (end > start) {
                    words.add(text.substring(start, end));
                }
                start = end + 1;
            }
        }
        return words;
    }

    private static boolean isBlank(char letter) {
        return Character.isWhitespace(letter) || letter == '\u00a0' || letter == '\ufeff';
    }

    static int minuteOfDay(String word) {
        Matcher time = TIME.matcher(word);
        return time.matches() ? Integer.parseInt(time.group(1)) * 60 + Integer.parseInt(time.group(2)) : -1;
    }

    /** The place of a name in a list, given in full or by its first three letters. */
    static int indexOf(List<String> names, String word) {
        for (int index = 0; index < names.size(); index++) {
            String name = names.get(index);
            if (word.length() == 3 ? name.regionMatches(true, 0, word, 0, 3) : name.equalsIgnoreCase(word)) {
                return index;
            }
        }
        return -1;
    }

    /** A day, a range of days or a group, as {@link Bits} from 0 for Sunday. */
    static long weekdays(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "weekday", "weekdays" -> WEEKDAYS;
            case "weekend", "weekends" -> WEEKEND;
            default -> range(word, name -> indexOf(English.WEEKDAYS, name), 0, 6);
        };
    }

    /** One value or {@code a..b}, which may wrap, as {@link Bits}. */
    static long range(String word, ToIntFunction<String> reader, int lowest, int highest) {
        int dots = word.indexOf("..");
        int from = reader.applyAsInt(dots < 0 ? word : word.substring(0, dots));
        int to = dots < 0 ? from : reader.applyAsInt(word.substring(dots + 2));
        if (Math.min(from, to) < lowest || Math.max(from, to) > highest) {
            return -1;
        }
        return from <= to ? Bits.range(from, to) : Bits.range(from, highest) | Bits.range(lowest, to);
    }

    /** The {@link Bits} of all the words together. */
    static long union(
            List<String> words,
            ToLongFunction<String> reader,
            String expected,
            Function<String, ScheduleException> refusal) {
        long set = 0;
        for (String word : words) {
            set |= reader.applyAsLong(word);
            if (set < 0) {
                throw refusal.apply(quote(word) + " is not " + expected);
            }
        }
        return set;
    }

    static int number(String word) {
        boolean digits = !word.isEmpty() && word.length() <= 9;
        for (int index = 0; digits && index < word.length(); index++) {
            digits = word.charAt(index) >= '0' && word.charAt(index) <= '9';
        }
        return digits ? Integer.parseInt(word) : -1;
    }

    /** Users' text for a message: quoted, and cut if it is long. */
    static String quote(String text) {
        return "'" + Texts.cut(text, 80) + "'";
    }
}
