package dev.croniq.runner.common;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Patterns for job keys: {@code *} stands for any text and {@code ?} for one character. */
public final class Glob {
    private Glob() {}

    public static boolean hasWildcards(String pattern) {
        return pattern.indexOf('*') >= 0 || pattern.indexOf('?') >= 0;
    }

    /** The patterns of a list with commas between them. */
    public static List<String> split(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(pattern -> !pattern.isEmpty())
                .toList();
    }

    /** Whether a pattern of such a list matches. The whole counts as one too, since a job's key may hold a comma. */
    public static boolean matchesListed(String list, String text) {
        return matches(list.strip(), text) || (list.contains(",") && matchesAny(split(list), text));
    }

    /** The patterns of such a list that match none of the texts. */
    public static List<String> unmatched(String list, Collection<String> texts) {
        Predicate<String> idle = pattern -> texts.stream().noneMatch(text -> matches(pattern, text));
        return idle.test(list) ? split(list).stream().filter(idle).toList() : List.of();
    }

    public static boolean matchesAny(Collection<String> patterns, String text) {
        for (String pattern : patterns) {
            if (matches(pattern, text)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the outer patterns match every text that the inner ones do. Where that is hard to tell, the answer is no. */
    public static boolean coverAll(Collection<String> outer, Collection<String> inner) {
        return inner.stream().allMatch(pattern -> outer.stream().anyMatch(own -> covers(own, pattern)));
    }

    /** Reads the inner pattern as plain text, which is right unless a {@code ?} could take the place of its {@code *}. */
    public static boolean covers(String outer, String inner) {
        return outer.equals(inner) || (matches(outer, inner) && !(outer.contains("?") && inner.contains("*")));
    }

    /** Those patterns of either list that the other covers. */
    public static List<String> common(List<String> some, List<String> others) {
        return Stream.concat(
                        some.stream().filter(pattern -> coverAll(others, List.of(pattern))),
                        others.stream().filter(pattern -> coverAll(some, List.of(pattern))))
                .distinct()
                .toList();
    }

    /** Whether some text matches both patterns. */
    public static boolean overlap(String one, String other) {
        if (!hasWildcards(other)) {
            return matches(one, other);
        }
        // Whether the first i characters of one and the first j of the other can stand for the same text.
        boolean[][] reached = new boolean[one.length() + 2][other.length() + 2];
        reached[0][0] = true;
        for (int i = 0; i <= one.length(); i++) {
            for (int j = 0; j <= other.length(); j++) {
                int a = i < one.length() ? one.charAt(i) : -1;
                int b = j < other.length() ? other.charAt(j) : -1;
                if (reached[i][j] && (a == '*' || b == '*')) {
                    reached[i + 1][j] = true;
                    reached[i][j + 1] = true;
                } else if (reached[i][j] && (a == b || a == '?' || b == '?')) {
                    reached[i + 1][j + 1] = true;
                }
            }
        }
        return reached[one.length()][other.length()];
    }

    /** Backtracks to the latest star only, so that no pattern takes exponential time, as a regex could. */
    public static boolean matches(String pattern, String text) {
        int p = 0;
        int afterStar = -1;
        int starEnd = 0;
        for (int t = 0; t < text.length(); ) {
            char wanted = p < pattern.length() ? pattern.charAt(p) : '\0';
            if (wanted == '*') {
                afterStar = ++p;
                starEnd = t;
            } else if (p < pattern.length() && (wanted == '?' || wanted == text.charAt(t))) {
                p++;
                t++;
            } else if (afterStar >= 0) {
                p = afterStar;
                t = ++starEnd;
            } else {
                return false;
            }
        }
        while (p < pattern.length() && pattern.charAt(p) == '*') {
            p++;
        }
        return p == pattern.length();
    }
}
