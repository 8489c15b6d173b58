package dev.croniq.runner;

import dev.croniq.runner.transport.Wire;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Hides the secrets that an attempt was given. The runner does that before anything is cut or sent, because it alone
 * is sure to outlast the attempt: the server may restart, and then knows only the secrets that are current.
 */
public final class Mask {
    public static final Mask NONE = new Mask(List.of());

    /** A shorter secret is masked only where it is the whole text. */
    public static final int SHORTEST_IN_TEXT = 4;

    public static final String STARS = "***";

    private final List<String> secrets;
    private final List<String> searched;

    private Mask(List<String> secrets) {
        this.secrets = secrets;
        this.searched = secrets.stream()
                .filter(secret -> secret.length() >= SHORTEST_IN_TEXT)
                .toList();
    }

    /** Of the secrets that the server names in an attempt's metadata. */
    public static Mask of(Map<String, String> metadata) {
        String json = metadata.get("__secrets");
        try {
            return json == null ? NONE : NONE.and(Wire.readStrings(json));
        } catch (IOException e) {
            // The parser's message would quote them.
            throw new PermanentFailure("the list of the job's secrets is not valid JSON");
        }
    }

    public Mask and(Collection<String> more) {
        return new Mask(Stream.concat(secrets.stream(), more.stream())
                .filter(secret -> !secret.isEmpty())
                .toList());
    }

    public String apply(String text) {
        return secrets.isEmpty() ? text : starred(text, hiddenIn(text));
    }

    /** Puts stars in the place of each stretch of these characters. */
    public static String starred(String text, BitSet hidden) {
        StringBuilder masked = new StringBuilder();
        int shownFrom = 0;
        for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shownFrom)) {
            masked.append(text, shownFrom, at).append(STARS);
            shownFrom = hidden.nextClearBit(at);
        }
        return shownFrom == 0
                ? text
                : masked.append(text, shownFrom, text.length()).toString();
    }

    /** How much of a text that goes on can be masked by itself. What is left may be the beginning of a secret. */
    public int settled(String head) {
        int end = head.length();
        for (String secret : searched) {
            int at = Math.max(0, head.length() - secret.length() + 1);
            while (at < end && !head.regionMatches(at, secret, 0, head.length() - at)) {
                at++;
            }
            end = Math.min(end, at);
        }
        // Nor may that place be inside a whole secret.
        for (String secret : searched) {
            int at = head.indexOf(secret, end - secret.length() + 1);
            if (at >= 0 && at < end) {
                return hiddenIn(head).previousClearBit(at) + 1;
            }
        }
        return end;
    }

    /** Secrets may overlap, so replacing one at a time would leave a part of the other. */
    public BitSet hiddenIn(String text) {
        BitSet hidden = new BitSet();
        if (secrets.contains(text)) {
            hidden.set(0, text.length());
        }
        for (String secret : searched) {
            for (int at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1)) {
                hidden.set(at, at + secret.length());
            }
        }
        return hidden;
    }

    @Override
    public String toString() {
        return "Mask[" + secrets.size() + "]";
    }
}
