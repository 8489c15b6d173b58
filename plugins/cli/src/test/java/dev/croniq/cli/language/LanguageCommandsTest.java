package dev.croniq.cli.language;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.launcher.Launch;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.cli.CliCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class LanguageCommandsTest {
    @TempDir
    Path folder;

    private record Result(int exit, String out, String err) {}

    private static Result run(CliCommand command, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = new CommandLine(command.create(new Launch(Map.of())))
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Result(exit, out.toString(), err.toString());
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text).toString();
    }

    @Test
    void validateFailsOnErrorsAndNotOnWarnings() throws IOException {
        Result warned = run(new ValidateCommand(), write("a", "job a:b { every day at 06:00 }"));
        Result faulty = run(new ValidateCommand(), write("b", "job a:b { disabled; timout 1; nope }"));

        assertThat(warned.exit()).isZero();
        assertThat(warned.out()).isEqualTo("ok: 1 job(s), 0 errors\n");
        assertThat(warned.err()).startsWith("warning: ");
        assertThat(faulty.exit()).isOne();
        assertThat(faulty.out()).isEmpty();
        assertThat(faulty.err())
                .startsWith("error: ")
                .contains("b:1:21", "did you mean 'timeout'?")
                .endsWith("2 errors\n");
    }

    @Test
    void fmtChecksAndRewritesAFileAndKeepsItsLineEnds() throws IOException {
        String file = write("a", "job a:b { disabled } # é\r\n");

        assertThat(run(new FmtCommand(), file).out()).isEqualTo("job a:b {\n  disabled\n} # é\n");
        assertThat(run(new FmtCommand(), "--check", file).exit()).isOne();
        assertThat(run(new FmtCommand(), "-w", file)).isEqualTo(new Result(0, "", ""));
        assertThat(Files.readString(Path.of(file))).isEqualTo("job a:b {\r\n  disabled\r\n} # é\r\n");
        assertThat(run(new FmtCommand(), "--check", file).exit()).isZero();
    }

    @Test
    void fmtLeavesAFileThatItCannotParse() throws IOException {
        String file = write("a", "job a:b {   disabled");

        assertThat(run(new FmtCommand(), "--write", file).exit()).isOne();
        assertThat(Path.of(file)).hasContent("job a:b {   disabled");
    }

    @Test
    void compilePrintsJsonWithNoSecret() throws IOException {
        write("token", "hunter3");
        Result result = run(new CompileCommand(), write("a", """
                server { db postgres://me:hunter2@host/db }
                job a:b { every 5m; runner shell { command x; env { T {file.token} } } }
                """));

        JsonNode json = Json.MAPPER.readTree(result.out());
        assertThat(json.at("/server/db").asText()).isEqualTo("postgres://me:***@host/db");
        assertThat(json.at("/jobs/0/command/env/T").asText()).isEqualTo("***");
        assertThat(json.at("/schedules/0/expression").asText()).isEqualTo("every 5m");
        assertThat(result.out()).doesNotContain("hunter");
    }

    @Test
    void diffSaysWhatChangesAndHowFiresMove() throws IOException {
        String old = write("old", "job a:gone { disabled }\njob a:moved { every day at 06:00 }");
        String next = write(
                "new", "job a:moved { every day at 07:00; timeout 1h }\njob a:new { once at 2031-01-01T00:00:00Z }");

        assertThat(run(new DiffCommand(), old, next, "--after", "2030-01-01").out())
                .isEqualTo("""
                + a:new
                    next fires: 2031-01-01T00:00:00Z
                - a:gone
                    would have fired: none
                ~ a:moved
                    timeout: "5m" -> "1h"
                    schedules[0].expression: "every day at 06:00" -> "every day at 07:00"
                    next fires were: 2030-01-01T06:00:00Z, 2030-01-02T06:00:00Z, 2030-01-03T06:00:00Z
                    next fires are:  2030-01-01T07:00:00Z, 2030-01-02T07:00:00Z, 2030-01-03T07:00:00Z
                1 added, 1 removed, 1 changed, 2 job(s) in all
                """);
    }

    @Test
    void convertPrintsALineThatFiresAsLinuxCronWould() {
        String line = run(new ConvertCommand(), "0 0 */10 * 1").out().strip();

        assertThat(line).endsWith("{ days both }");
        assertThat(run(new NextCommand(), line, "--after", "2027-01-01T00:00Z", "-n", "2")
                        .out())
                .containsSubsequence("2027-01-11T00:00:00Z", "2027-02-01T00:00:00Z");
        assertThat(run(new ConvertCommand(), "30 6 * * *").out()).isEqualTo("every day at 06:30\n");
        assertThat(run(new ConvertCommand(), "61 * * * *").exit()).isOne();
    }

    @Test
    void nextListsTheFiresOfAScheduleInUtcAndInItsZone() {
        Result result = run(
                new NextCommand(), "0 1 * * *", "--timezone", "Europe/Vienna", "--after", "2030-01-01", "--count", "1");

        assertThat(result.out())
                .contains("01:00")
                .endsWith("\n  2030-01-01T00:00:00Z  Tue 2030-01-01 01:00:00 +01:00\n");
    }

    @Test
    void nextShowsTheZoneThatTheExpressionNames() {
        assertThat(run(new NextCommand(), "CRON_TZ=Asia/Tokyo 0 9 * * *", "--after", "2030-01-01", "-n", "1")
                        .out())
                .endsWith("  2030-01-01T00:00:00Z  Tue 2030-01-01 09:00:00 +09:00\n");
    }

    @Test
    void nextMergesTheSchedulesOfAJobAndHonoursItsCalendar() throws IOException {
        String file = write("a", """
                calendar c { exclude annual 01-01 }
                job a:b { every day at 06:00 { calendar c }; every day at 18:00 }
                """);

        assertThat(run(new NextCommand(), "a:b", "-c", file, "--after", "2030-01-01", "-n", "2")
                        .out()
                        .lines()
                        .skip(2))
                .containsExactly(
                        "  2030-01-01T18:00:00Z  Tue 2030-01-01 18:00:00 +00:00",
                        "  2030-01-02T06:00:00Z  Wed 2030-01-02 06:00:00 +00:00");
        assertThat(run(new NextCommand(), "a:c", "-c", file).err()).contains("did you mean 'a:b'?");
        assertThat(run(new NextCommand(), "5m", "--after", "tomorrow").exit()).isEqualTo(2);
    }
}
