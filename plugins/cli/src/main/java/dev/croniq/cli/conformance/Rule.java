package dev.croniq.cli.conformance;

/** What the protocol asks of a runner, in the order of the report. */
enum Rule {
    REQUESTS("sends its key, and requests that a server accepts"),
    RESULT("runs work and reports it, whatever unknown fields it has"),
    LOG_FIRST("sends the log before the result"),
    KEEPS_RESULT("keeps a result while the server is away"),
    BACKS_OFF("pauses between calls that fail"),
    RENEWS("renews the lease of what it runs"),
    LISTS_ALL("lists all that it holds, until its ack is answered"),
    IGNORES_REPEAT("ignores work whose id it holds"),
    CANCEL("stops an attempt that is cancelled"),
    TIMEOUT("stops an attempt at its timeout"),
    LAST_POLL("on SIGTERM, runs what its held poll still brings, and exits"),
    DEPOSED("exits when a newer instance has its id (409)"),
    TURNED_AWAY("exits when its key is refused (401)");

    final String words;

    Rule(String words) {
        this.words = words;
    }
}
