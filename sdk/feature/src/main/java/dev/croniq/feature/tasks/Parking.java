package dev.croniq.feature.tasks;

import dev.croniq.plugin.store.Parked;
import java.util.List;
import java.util.Optional;

/** The engine, as its {@link ParkingRounds} see it. */
public interface Parking {
    Shelves shelves();

    /** The read that should come next, if there is room for what it brings. */
    Optional<Shelves.Recall> wanted();

    /** Takes the runs back into memory. */
    void recall(long shelf, Parked.Page page);

    /** Whether it is time to {@link #park}. */
    boolean hasFarRuns();

    /** Lets go of runs that are due far ahead. */
    void park();

    /**
     * Runs commands that may need these runs, which are the parked ones among all that they name.
     *
     * @return whether any of them was taken back
     */
    boolean offer(List<Parked> found, Runnable commands);
}
