package dev.croniq.plugin.operations;

/** Where a job, schedule or calendar is defined. */
public enum ManagedBy {
    API,
    /** The Croniqfile. */
    DSL,
    /** The code of an application. */
    CODE
}
