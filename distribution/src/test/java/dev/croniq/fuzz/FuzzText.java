package dev.croniq.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Turns a fuzzer's bytes into text. */
public final class FuzzText {
    private static final String REPEAT = "§";

    private FuzzText() {}

    /**
     * What stands between two {@value #REPEAT} is repeated, since deep recursion and slow loops need long input.
     *
     * @param repeatedChars how long that gets; just under the limit of the parser, if it has a low one
     */
    public static String of(byte[] input, int repeatedChars) {
        String[] parts = new String(input, UTF_8).split(REPEAT, 3);
        return parts.length < 3 || parts[1].isEmpty()
                ? String.join("", parts)
                : parts[0] + parts[1].repeat(repeatedChars / parts[1].length()) + parts[2];
    }
}
