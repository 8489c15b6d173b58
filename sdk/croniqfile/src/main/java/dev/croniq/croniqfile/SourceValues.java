package dev.croniq.croniqfile;

import java.util.Optional;

/** Answers the placeholders of a source. They are named {@code env.NAME}, however they are written, and {@code file.PATH}. */
public interface SourceValues {

    /**
     * @return none for a variable that is not set
     * @throws IllegalArgumentException with the reason, if it may not or cannot be read
     */
    Optional<String> read(String name);

    /** Whether the source is to be compiled without this value, which then has a stand-in. */
    default boolean lacks(String name) {
        return false;
    }
}
