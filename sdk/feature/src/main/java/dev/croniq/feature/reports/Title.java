package dev.croniq.feature.reports;

import dev.croniq.plugin.operations.Caller;

/** By what right a client uses a runner id. The names are part of the stored format. */
public enum Title {
    /** A limited client that names no runner ids. It was merely the first to ask, so it gets no job pinned to the id. */
    FIRST_COME,
    /** The same, but it had the id before clients could name theirs, and keeps the pinned jobs that it had. */
    KEPT,
    /** A client with no limits, which may have any job anyway. */
    UNLIMITED,
    /** The client's runner ids include it. */
    NAMED;

    /** For a caller that may use the id. */
    public static Title of(Caller caller) {
        if (!caller.runnerIds().isEmpty()) {
            return NAMED;
        }
        return caller.isLimited() ? FIRST_COME : UNLIMITED;
    }

    public boolean getsPinnedJobs() {
        return this != FIRST_COME;
    }

    /** Whether it takes the id from a client that holds it by the other title. */
    public boolean beats(Title holder, boolean jobIsPinned) {
        return compareTo(holder) > 0 && (this == NAMED || jobIsPinned);
    }
}
