package dev.croniq.crontab.systemd;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A unit's name: {@code prefix.type}, the template {@code prefix@.type}, or its instance {@code prefix@instance.type}. */
record UnitName(String full) {
    private static final Pattern VALID = Pattern.compile("(?=.{1,255}$)[\\w:.\\\\-]+(?:@[\\w:.@\\\\-]*)?\\.[a-z]++");
    private static final Pattern ESCAPED_BYTE = Pattern.compile("\\\\x(\\p{XDigit}{2})");

    boolean isValid() {
        return VALID.matcher(full).matches();
    }

    String type() {
        return full.substring(full.lastIndexOf('.') + 1);
    }

    String stem() {
        return full.substring(0, full.lastIndexOf('.'));
    }

    String prefix() {
        return stem().replaceFirst("@.*", "");
    }

    String instance() {
        return stem().replaceFirst("^[^@]*+@?", "");
    }

    boolean isTemplate() {
        return stem().equals(prefix() + "@");
    }

    /** Itself, if it is no instance. */
    UnitName template() {
        return instance().isEmpty() ? this : withInstance("");
    }

    UnitName withInstance(String instance) {
        return new UnitName(prefix() + "@" + instance + "." + type());
    }

    /** The folders that may hold its drop-ins, the most particular first. */
    List<String> dropInFolders() {
        List<String> folders = new ArrayList<>(List.of(full + ".d", template() + ".d"));
        String prefix = prefix();
        for (int dash = prefix.lastIndexOf('-'); dash > 0; dash = prefix.lastIndexOf('-', dash - 1)) {
            String family = prefix.substring(0, dash + 1);
            if (!instance().isEmpty()) {
                folders.add("%s@%s.%s.d".formatted(family, instance(), type()));
                folders.add("%s@.%s.d".formatted(family, type()));
            }
            folders.add("%s.%s.d".formatted(family, type()));
        }
        return folders;
    }

    /** Undoes {@code systemd-escape}. */
    static String unescape(String part) {
        String bytes = ESCAPED_BYTE
                .matcher(part.replace('-', '/'))
                .replaceAll(hex -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex.group(1), 16))));
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    @Override
    public String toString() {
        return full;
    }
}
