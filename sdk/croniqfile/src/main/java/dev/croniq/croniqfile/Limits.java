package dev.croniq.croniqfile;

/** The sizes past which a Croniqfile is refused. All lie far above real use. */
final class Limits {
    /** Of a file with all its imports; and again, of all that its placeholders stand for. */
    static final int BYTES = 64 << 20;

    static final int WORDS = 5_000_000;

    /** A word takes some 200 bytes while it is compiled, and a request must not fill the server's heap. */
    static final int WORDS_IN_REQUEST =
            (int) Math.min(WORDS, Runtime.getRuntime().maxMemory() / 1000);

    static final int VALUE_LENGTH = 1 << 20;
    static final int NESTING = 16;
    static final int IMPORT_DEPTH = 16;
    static final int FILES = 10_000;

    /** Of a job's schedules, tags, metadata entries, variables, and capabilities of one kind. */
    static final int ENTRIES = 1_000;

    static final int ERRORS = 1_000;

    private Limits() {}
}
