package dev.croniq.croniqfile;

import static dev.croniq.croniqfile.Loads.LOADER;
import static dev.croniq.croniqfile.Loads.onlyError;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.model.Job;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportsTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    @Test
    void aCalendarFileIsKeptAndWatchedLikeAnImportButNeverReadForARequest() throws IOException {
        Path events = write("teams/closures.ics", """
                BEGIN:VCALENDAR
                BEGIN:VEVENT
                DTSTART;VALUE=DATE:20310505
                SUMMARY:Stocktaking
                END:VEVENT
                END:VCALENDAR""");
        write("teams/a.croniq", "calendar shop { exclude ics closures.ics; timezone UTC }");
        Croniqfile file = LOADER.load(write("Croniqfile", "import teams/a.croniq"));
        assertThat(file.definitions().calendars().get(0).rules())
                .isEqualTo("exclude event \"Stocktaking\" on 2031-05-05 file \"closures.ics\"");
        assertThat(file.sources().paths()).contains(events);
        assertThat(Sources.withoutCalendars(file.sources().files())).hasSize(2);

        String sent = "calendar shop { timezone UTC; exclude ics \"%s\" }".formatted(events);
        assertThat(Loads.onlyError(() -> LOADER.loadRequest(sent))).contains("cannot read a calendar file");
        assertThat(Loads.onlyError(
                        () -> LOADER.loadSource(Loads.sources(sent).files(), LOADER.ownValues(), List.of(), true)))
                .contains("no file matches");

        Files.writeString(events, "Subject,Start Date");
        assertThat(LOADER.load(file.sources()).definitions()).isEqualTo(file.definitions());
        assertThat(Loads.onlyError(() -> LOADER.load(folder.resolve("Croniqfile"))))
                .contains("a.croniq:1:", "closures.ics: it does not start with BEGIN:VCALENDAR");
    }

    @Test
    void importsAreInlinedInOrderAndCompileAgainFromTheStoreWithNoFiles() throws IOException {
        Path root = write("Croniqfile", "defaults { timeout 1m }\nimport ./teams/*.croniq\njob z:last { disabled }");
        List<Path> imported = List.of(
                write("teams/b.croniq", "job b:b { disabled; description {vars.V} }"),
                write("teams/a.croniq", "import ../shared/more\njob a:a { disabled }"),
                write("shared/more", "\uFEFFvars { V shared }\r\ndefaults { priority low }\r\n"));
        write("teams/.#a.croniq", "an editor's lock");

        Croniqfile file = LOADER.load(root);
        assertThat(file.definitions().jobs())
                .extracting(Job::key, Job::timeout, Job::priority, Job::description)
                .containsExactly(
                        tuple("a:a", Duration.ofMinutes(1), Job.Priority.LOW, null),
                        tuple("b:b", Duration.ofMinutes(1), Job.Priority.NORMAL, "shared"),
                        tuple("z:last", Duration.ofMinutes(1), Job.Priority.NORMAL, null));
        assertThat(file.sources().paths()).containsAll(imported).contains(root, folder.resolve("teams"));

        for (Path path : imported) {
            Files.delete(path);
        }
        Files.delete(root);
        Croniqfile again = LOADER.load(Json.read(Json.write(file.sources()), Sources.class));
        assertThat(again.definitions()).isEqualTo(file.definitions());
        assertThat(again.sources().fingerprint()).isEqualTo(file.sources().fingerprint());
    }

    @Test
    void theDefaultsOfAFileWithJobsEndWithItAndSharedOnesGoOn() throws IOException {
        write("shared", "defaults { timezone Europe/Vienna }");
        write("teams/a", "defaults { timezone Asia/Tokyo }\njob a:a { every day at 06:00 }");
        write("teams/b", "job b:b { every day at 06:00 }");
        write("teams/c", "defaults { timezone America/Lima }\nimport ../c-jobs");
        write("c-jobs", "defaults { priority low }\njob c:c { every day at 06:00 }");
        Croniqfile file =
                LOADER.load(write("Croniqfile", "import shared\nimport teams/*\njob z:z { every day at 06:00 }"));

        assertThat(file.definitions().schedules())
                .extracting(schedule -> schedule.timezone().getId())
                .containsExactly("Asia/Tokyo", "Europe/Vienna", "America/Lima", "Europe/Vienna");
        assertThat(file.definitions().jobs().get(3).priority()).isEqualTo(Job.Priority.NORMAL);
        assertThat(file.warnings()).isEmpty();
        assertThat(LOADER.load(write("Late", "import teams/a\nimport shared")).warnings())
                .singleElement()
                .satisfies(warning -> assertThat(warning.message()).contains("do not reach"));
    }

    @Test
    void anErrorNamesTheImportedFile() throws IOException {
        Path imported = write("teams/a", "\njob a:b { disabled; timeout soon }");
        Path root = write("Croniqfile", "import teams/a");

        assertThat(onlyError(() -> LOADER.load(root))).startsWith(imported + ":2:29: 'soon' is not a duration");
    }

    @Test
    void aPatternPassesOverTheImportingFile() throws IOException {
        write("other.croniq", "job a:b { disabled }");

        assertThat(LOADER.load(write("main.croniq", "import *.croniq"))
                        .definitions()
                        .jobs())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "nothing/*.croniq, no file matches",
        "teams, no file matches",
        "teams/back, leads back",
        "**/back, not supported"
    })
    void aBrokenImportIsAnError(String pattern, String expected) throws IOException {
        write("teams/back", "import ../Croniqfile");
        Path root = write("Croniqfile", "import " + pattern);

        assertThat(onlyError(() -> LOADER.load(root))).contains(expected);
    }

    @Test
    void importsThatGoTooDeepOrMultiplyAreRefused() throws IOException {
        for (int level = 0; level < 18; level++) {
            write("deep" + level, "import deep" + (level + 1));
            write("wide" + level, level == 10 ? "" : ("import wide" + (level + 1) + "\n").repeat(10));
        }

        assertThat(onlyError(() -> LOADER.load(folder.resolve("deep0")))).contains("deeper than the limit of 16");
        assertThat(onlyError(() -> LOADER.load(folder.resolve("wide0"))))
                .contains("more imported files than the limit");
    }

    @Test
    void aFilePlaceholderIsTrimmedSecretAndWatched() throws IOException {
        Path token = write("token", "  from-a-file\r\n");
        Croniqfile file = LOADER.load(
                write("Croniqfile", "job a:b { disabled; runner exec { args {file.token} {file." + token + "} } }"));

        assertThat(file.definitions().jobs().get(0).command().argv()).containsExactly("from-a-file", "from-a-file");
        assertThat(file.secrets().mask("x from-a-file")).isEqualTo("x ***");
        assertThat(file.sources().paths()).contains(token);
    }

    @Test
    void aFileThatIsMissingOrNotUtf8IsNamed() throws IOException {
        Path file = folder.resolve("Croniqfile");
        assertThatThrownBy(() -> LOADER.load(file)).hasMessage(file + ": cannot be read: no such file");

        for (var charset : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16)) {
            Files.writeString(file, "job café:b { disabled }", charset);
            assertThat(onlyError(() -> LOADER.load(file))).contains("save the file as UTF-8");
        }
    }
}
