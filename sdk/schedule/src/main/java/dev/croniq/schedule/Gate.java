package dev.croniq.schedule;

/** Something that closes some of a schedule's times: a calendar, a window or events. */
interface Gate {
    /** {@code at} if it is open then; else a later time before which it stays closed, or {@link Times#NONE}. */
    long closedUntil(long at);

    /** A later time before which it stays as it is at {@code at}: open, or closed by the same rule. */
    long sameUntil(long at);

    /** Names what closes it, at a time when it is closed. */
    String closedBy(long at);
}
