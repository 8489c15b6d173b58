package dev.croniq.croniqfile;

import java.util.Map;

/** Where the text of one load comes from, which decides what it may reach. */
sealed interface Origin {
    /** @param unsaved by path, the texts that an editor holds in place of the files on this machine */
    record Local(Map<String, String> unsaved) implements Origin {}

    /** Stored sources, by path. Their imports are in the store, and their placeholders resolve here. */
    record Stored(Map<String, Sources.File> files) implements Origin {}

    /** A request, which may read nothing from this machine. */
    record Untrusted() implements Origin {}
}
