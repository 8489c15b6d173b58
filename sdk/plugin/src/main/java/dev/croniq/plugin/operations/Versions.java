package dev.croniq.plugin.operations;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the versions of {@link Versioned} answers, and holds edits to them. */
public final class Versions {
    private static final int LENGTH = 16;

    private Versions() {}

    /** The parts must come from the store, so that all nodes agree, and hold no secret, which could then be guessed. */
    public static String of(@Nullable Object... parts) {
        return Texts.sha256(Json.write(parts)).substring(0, LENGTH);
    }

    /**
     * Call it in the step that makes the change, so that no other edit gets in between.
     *
     * @param ifMatch a version, or anything that the header {@code If-Match} may hold; null accepts any
     */
    public static void require(@Nullable String ifMatch, String current, String what, String name) {
        if (ifMatch != null && Arrays.stream(ifMatch.split(",")).noneMatch(tag -> matches(tag.strip(), current))) {
            throw new OperationException(
                    412,
                    "stale_version",
                    "the %s '%s' has changed since that version was read, so nothing was saved".formatted(what, name),
                    Map.of("version", current));
        }
    }

    /** A proxy that compresses an answer marks its tag as weak, which makes it no other version. */
    private static boolean matches(String tag, String current) {
        return tag.equals("*") || tag.replaceFirst("^(?:W/)?\"(.*)\"$", "$1").equals(current);
    }
}
