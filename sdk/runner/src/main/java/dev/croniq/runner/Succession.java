package dev.croniq.runner;

import dev.croniq.runner.transport.Undelivered;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What the processes that follow each other under one runner id pass on, so that a restart loses nothing. */
public interface Succession {
    /**
     * @param running the attempts that earlier processes still see out
     * @param results what those that are gone did not deliver; each is given once
     */
    record Inheritance(Set<String> running, List<Undelivered> results) {}

    /** Called before the first poll, and again for as long as any attempt is running. It may block. */
    Inheritance inherit();

    /** Lets the next process start, and tells it of the attempts that this one sees out. False if it cannot. */
    boolean handOver(Collection<String> executionIds);

    /** Whether a process has come after the hand-over. */
    boolean followed();

    /** Keeps a result for the next process, in case this one ends first. False if it cannot. */
    boolean keep(Undelivered result);

    /** The server has the result of an attempt that was handed over, kept or inherited. */
    void delivered(String executionId);
}
