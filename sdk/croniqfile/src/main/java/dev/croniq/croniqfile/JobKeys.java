package dev.croniq.croniqfile;

import java.util.List;

/** The one rule for job keys, wherever they come from. */
public final class JobKeys {
    public static final int LONGEST = 256;

    static final String PLAIN_RULE = "use 1 to 256 characters, and no control character";

    private JobKeys() {}

    /**
     * @return the key
     * @throws IllegalArgumentException with a message for the person who typed it
     */
    public static String check(String key) {
        if (!isPlain(key)) {
            throw new IllegalArgumentException("this is not a job key; " + PLAIN_RULE);
        }
        List<String> parts = List.of(key.split(":", -1));
        if (parts.size() < 2 || parts.size() > 3 || parts.stream().anyMatch(String::isBlank)) {
            throw new IllegalArgumentException(
                    "'%s' is not a job key; write namespace:name or namespace:name:variant, such as billing:invoice"
                            .formatted(key));
        }
        return key;
    }

    static boolean isPlain(String name) {
        return !name.isEmpty()
                && name.codePointCount(0, name.length()) <= LONGEST
                && name.chars().noneMatch(Character::isISOControl)
                && Source.firstUnstorable(name) < 0;
    }
}
