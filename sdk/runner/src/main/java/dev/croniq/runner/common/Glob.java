package dev.croniq.runner.common;

import java.util.Collection;

/** Patterns for job keys: {@code *} stands for any text and {@code ?} for one character. */
public final class Glob {
    private Glob() {}

    public static boolean hasWildcards(String pattern) {
        return pattern.indexOf('*') >= 0 || pattern.indexOf('?') >= 0;
    }

    public static boolean matchesAny(Collection<String> patterns, String text) {
        for (String pattern : patterns) {
            if (matches(pattern, text)) {
                return true;
            }
        }
        return false;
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
