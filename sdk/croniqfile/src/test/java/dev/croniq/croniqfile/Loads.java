package dev.croniq.croniqfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.croniq.plugin.model.Job;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Loads text as a file would be loaded, with no disk. */
final class Loads {
    static final Map<String, String> ENVIRONMENT =
            Map.of("TOKEN", "s3cret-token", "PIN", "42", "WHO", "deploy", "BINARY", "a\uD800b");

    static final CroniqfileLoader LOADER = new CroniqfileLoader(ENVIRONMENT, List.of());

    private Loads() {}

    static Sources sources(String text) {
        return new Sources(List.of(new Sources.File("Croniqfile", "/nowhere/Croniqfile", text, Map.of())), List.of());
    }

    static Croniqfile load(String text) {
        return LOADER.load(sources(text));
    }

    /** The job that has these directives and a schedule. */
    static Job job(String directives) {
        return load("job a:b {\nevery 1 hour\n" + directives + "\n}")
                .definitions()
                .jobs()
                .get(0);
    }

    static List<Diagnostic> errors(Runnable loading) {
        CroniqfileException failure = catchThrowableOfType(CroniqfileException.class, loading::run);
        assertThat(failure).as("the failure").isNotNull();
        return failure.errors();
    }

    static List<Diagnostic> errors(String text) {
        return errors(() -> load(text));
    }

    /** The one error, with its suggestion. */
    static String onlyError(Runnable loading) {
        List<Diagnostic> errors = errors(loading);
        assertThat(errors).hasSize(1);
        return errors.get(0).summary() + " / " + errors.get(0).suggestion();
    }

    static String onlyError(String text) {
        return onlyError(() -> load(text));
    }

    static String read(String projectFile) {
        return Disk.readCroniqfile(Path.of("../..", projectFile));
    }
}
