package dev.croniq.plugin.language;

import org.jspecify.annotations.Nullable;

/** Takes what is wrong with a Croniqfile, so that all of it is reported at once. */
public interface Problems {
    /** For reading again what has been checked: it throws an error as a {@link DirectiveException}. */
    Problems STRICT = new Problems() {
        @Override
        public void error(Position position, String message, @Nullable String suggestion) {
            throw new DirectiveException(position, message, suggestion);
        }

        @Override
        public void warning(Position position, String message, @Nullable String suggestion) {}
    };

    /** @param suggestion what to write instead */
    void error(Position position, String message, @Nullable String suggestion);

    void warning(Position position, String message, @Nullable String suggestion);

    /** Runs the check, and reports a {@link DirectiveException} from it as an error. */
    default void attempt(Runnable check) {
        try {
            check.run();
        } catch (DirectiveException e) {
            error(e.position(), e.reason(), e.suggestion());
        }
    }
}
