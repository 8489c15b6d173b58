package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.plugin.Texts;
import dev.croniq.runner.common.Durations;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of value in a unit file. Each method throws {@link NotCarried} for a faulty one. */
final class Values {
    private static final Pattern SPAN_PART =
            Pattern.compile("\\G\\s*+(\\d{1,12}+(?:\\.\\d{1,12}+)?|\\.\\d{1,12}+)(?![\\d.])\\s*+(\\p{L}*+)");
    private static final Pattern SPECIFIER = Pattern.compile("%([%\\p{Alnum}])");
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(?:([abfnrtvs\\\\\"'])|x(\\p{XDigit}{2})|([0-3][0-7]{2})|u(\\p{XDigit}{4})|U(000\\p{XDigit}{5}))");
    private static final String ESCAPED = "abfnrtvs\\\"'";
    private static final String UNESCAPED = "\007\b\f\n\r\t\013 \\\"'";

    /** @param written with its quotes and backslashes */
    record Word(String text, String written, boolean hasUnknownEscape) {}

    private Values() {}

    static boolean bool(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "1", "yes", "y", "true", "t", "on" -> true;
            case "0", "no", "n", "false", "f", "off" -> false;
            default -> throw new NotCarried("write true or false" + commentHint(text));
        };
    }

    /** Rounded up to whole seconds. */
    static Duration span(String text) {
        BigDecimal seconds = BigDecimal.ZERO;
        Matcher part = SPAN_PART.matcher(text);
        int end = 0;
        while (part.find()) {
            seconds = seconds.add(new BigDecimal(part.group(1)).multiply(secondsIn(part.group(2))));
            end = part.end();
        }
        if (end == 0 || end < text.length()) {
            throw new NotCarried("this is no time span; write one such as 90, 15min or 1h 30min" + commentHint(text));
        }
        if (seconds.compareTo(BigDecimal.valueOf(Durations.LONGEST.toSeconds())) > 0) {
            throw new NotCarried("it is longer than the limit of 100 years");
        }
        return Duration.ofSeconds(seconds.setScale(0, RoundingMode.UP).longValue());
    }

    static String commentHint(String text) {
        return text.contains(" #") || text.contains("\t#") ? "; in a unit, a comment needs a line of its own" : "";
    }

    /** Splits at spaces. Quotes may open within a word, and escapes count in both kinds. */
    static List<Word> words(String text) {
        List<Word> words = new ArrayList<>();
        Matcher escape = ESCAPE.matcher(text);
        for (int at = 0; at < text.length(); at++) {
            int start = at;
            StringBuilder word = new StringBuilder();
            boolean unknownEscape = false;
            char quote = 0;
            while (at < text.length() && (quote != 0 || " \t".indexOf(text.charAt(at)) < 0)) {
                char c = text.charAt(at);
                int next = at + 1;
                if (escape.region(at, text.length()).lookingAt()) {
                    word.appendCodePoint(unescaped(escape));
                    next = escape.end();
                } else if (c == '\\') {
                    unknownEscape = true;
                    next = Math.min(at + 2, text.length());
                    word.append(text, at, next);
                } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
                    quote = quote == 0 ? c : 0;
                } else {
                    word.append(c);
                }
                at = next;
            }
            if (quote != 0) {
                throw new NotCarried("a quote is not closed");
            }
            if (at > start) {
                words.add(new Word(word.toString(), text.substring(start, at), unknownEscape));
            }
        }
        return words;
    }

    /** As the system's own manager puts them in. What depends on the host needs that manager. */
    static String withSpecifiers(String text, UnitName unit) {
        return SPECIFIER.matcher(text).replaceAll(found -> Matcher.quoteReplacement(specifier(found.group(1), unit)));
    }

    private static String specifier(String letter, UnitName unit) {
        String lastPart = unit.prefix().substring(unit.prefix().lastIndexOf('-') + 1);
        return switch (letter) {
            case "%" -> "%";
            case "n" -> unit.full();
            case "N" -> unit.stem();
            case "p" -> unit.prefix();
            case "P" -> UnitName.unescape(unit.prefix());
            case "i" -> unit.instance();
            case "I" -> UnitName.unescape(unit.instance());
            case "j" -> lastPart;
            case "J" -> UnitName.unescape(lastPart);
            case "f" ->
                "/"
                        + UnitName.unescape(unit.instance().isEmpty() ? unit.prefix() : unit.instance())
                                .replaceFirst("^/", "");
            case "u", "g" -> "root";
            case "U", "G" -> "0";
            case "h" -> "/root";
            case "C" -> "/var/cache";
            case "E" -> "/etc";
            case "L" -> "/var/log";
            case "S" -> "/var/lib";
            case "t" -> "/run";
            case "T" -> "/tmp";
            case "V" -> "/var/tmp";
            default ->
                throw "aAbBcdDHlmMoqrRsvwWyY".contains(letter)
                        ? new NeedsUnit("the specifier %" + letter)
                        : new NotCarried("systemd knows no specifier %" + letter + "; write %% for a percent sign");
        };
    }

    private static int unescaped(Matcher escape) {
        if (escape.group(1) != null) {
            return UNESCAPED.charAt(ESCAPED.indexOf(escape.group(1)));
        }
        boolean octal = escape.group(3) != null;
        int code = Integer.parseInt(escape.group().substring(octal ? 1 : 2), octal ? 8 : 16);
        if (code > 127 && (octal || escape.group(2) != null)) {
            throw new NeedsUnit("a byte that is no character");
        }
        return code;
    }

    private static BigDecimal secondsIn(String unit) {
        return new BigDecimal(
                switch (unit) {
                    case "usec", "us", "\u00b5s", "\u03bcs" -> "0.000001";
                    case "msec", "ms" -> "0.001";
                    case "", "s", "sec", "second", "seconds" -> "1";
                    case "m", "min", "minute", "minutes" -> "60";
                    case "h", "hr", "hour", "hours" -> "3600";
                    case "d", "day", "days" -> "86400";
                    case "w", "week", "weeks" -> "604800";
                    case "M", "month", "months" -> "2629800";
                    case "y", "year", "years" -> "31557600";
                    default ->
                        throw new NotCarried("systemd knows no unit of time '%s'; it has s, min, h, d, w, M and y"
                                .formatted(Texts.cut(unit, 20)));
                });
    }
}
