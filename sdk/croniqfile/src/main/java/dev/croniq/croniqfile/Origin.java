package dev.croniq.croniqfile;

import java.util.Map;

/** Where the text of one load comes from, which decides what it may reach. */
sealed interface Origin {
    /** Files on this machine. */
    record Local() implements Origin {}

    /** Stored sources, by path. Their imports are in the store, and their placeholders resolve here. */
    record Stored(Map<String, Sources.File> files) implements Origin {}

    /** A request, which may read nothing from this machine. */
    record Untrusted() implements Origin {}
}
