package dev.croniq.cluster;

/** Where this node's work goes. */
sealed interface NodeState {
    /** @param self for the requests that were on their way to the leader before */
    record Leading(Link self) implements NodeState {}

    /** @param term tells a leader that has restarted from the one before */
    record Following(long term, Link leader) implements NodeState {}

    /** Nobody leads, or this node is still loading. It takes a moment, so callers had better wait. */
    record Changing(String why) implements NodeState {}

    record Stuck(String why) implements NodeState {}
}
