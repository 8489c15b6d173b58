package dev.croniq.plugin.language;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Advice for a name that is not among the known ones. */
public final class Suggestions {
    private static final int MOST_COMPARED = 1_000;
    private static final int MOST_LISTED = 40;
    private static final int LONGEST_COMPARED = 64;

    private Suggestions() {}

    /** Names the nearest known name if the word looks like a typing mistake, and else lists them. */
    public static String among(String word, Collection<String> known) {
        if (known.isEmpty()) {
            return "none is defined";
        }
        int tolerated = Math.min(3, Math.max(1, word.length() / 3));
        // A word that is spelt right says more than a near miss: 'letters' is dead-letters.
        List<String> ending = known.stream()
                .limit(MOST_COMPARED)
                .filter(name -> name.endsWith("-" + word))
                .toList();
        if (ending.size() == 1) {
            return "did you mean '" + ending.get(0) + "'?";
        }
        return known.stream()
                .limit(word.length() > LONGEST_COMPARED ? 0 : MOST_COMPARED)
                .filter(name -> Math.abs(name.length() - word.length()) <= tolerated)
                .filter(name -> distance(word, name) <= tolerated)
                .min(Comparator.comparingInt(name -> distance(word, name)))
                .map(name -> "did you mean '" + name + "'?")
                .orElseGet(() -> known.stream()
                        .limit(MOST_LISTED)
                        .collect(Collectors.joining(", ", "use one of: ", known.size() > MOST_LISTED ? ", …" : "")));
    }

    /** Counts insertions, deletions, changes and swaps of neighbours. Letter case is no change. */
    public static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int change = edits[i - 1][j - 1] + (a.regionMatches(true, i - 1, b, j - 1, 1) ? 0 : 1);
                edits[i][j] = Math.min(change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
