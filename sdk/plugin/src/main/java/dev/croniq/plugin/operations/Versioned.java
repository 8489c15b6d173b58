package dev.croniq.plugin.operations;

/** The answer about something that can be edited. Over HTTP its version is the {@code ETag} too. */
public interface Versioned {
    /** Changes with each edit. An edit that has it as {@code ifMatch} is refused if another came first. */
    String version();
}
