package dev.croniq.runner.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What cron allows a command, and the settings of its process. */
class SetUpTest extends ShellFixture {
    private static final String USER = Account.own("-u").equals("0") ? "daemon" : System.getProperty("user.name");

    @Test
    void anotherUserMayOpenItsOutputByName() {
        String id = submit("echo out >/dev/stdout && cat /dev/stdin | tee /dev/stderr", "user", USER, "stdin", "both");

        assertThat(output(id)).containsExactlyInAnyOrder("out", "both", "both");
    }

    @Test
    void byDefaultLongJobsHoldUpNoOther() {
        start();

        assertThat(server.polls.get(0).runner().capacity()).isEqualTo(200);
    }

    @Test
    void anEnvFileIsReadAsPeopleWriteIt() throws IOException {
        Path file = Files.writeString(folder.resolve("env"), "\uFEFF" + """
                # a comment

                \texport A = größe\t
                B='it is $HOME # too' # a comment
                C="say \\"hi\\" \\n"
                D=a#b c=d # a comment
                E=
                F= # a comment
                G="two
                lines"
                H=it's""".replace("\n", "\r\n"));

        assertThat(EnvFile.read(file.toString(), Account.RUNNERS))
                .isEqualTo(Map.of(
                        "A",
                        "größe",
                        "B",
                        "it is $HOME # too",
                        "C",
                        "say \"hi\" \\n",
                        "D",
                        "a#b c=d",
                        "E",
                        "",
                        "F",
                        "",
                        "G",
                        "two\nlines",
                        "H",
                        "it's"));
        Files.writeString(file, "A=%s\nB=\"%s\"".formatted("a ".repeat(100_000), "\\$".repeat(100_000)));
        assertThat(EnvFile.read(file.toString(), Account.RUNNERS).get("B")).hasSize(100_000);
    }

    @Test
    void anEnvFileReachesAUserWhoCannotReadItAndIsMasked() throws IOException {
        Path file = Files.writeString(folder.resolve("env"), "KEY='first-line\nsecond-line'\nMODE=file\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        String id = submit(
                "echo ${#KEY} $MODE; echo \"<$KEY>\" >&2; false",
                "env_file",
                file.toString(),
                "user",
                USER,
                "env",
                Map.of("MODE", "job"));

        assertThat(server.result(id).error()).isEqualTo("exit 1: <***\n***>");
        assertThat(server.lines(id)).containsExactlyInAnyOrder("22 job", "<***", "***>");
    }

    @Test
    void aFaultyEnvFileFailsTheRunAndIsNotQuoted() throws IOException {
        Path file = folder.resolve("env");
        String cannot = "cannot use the env_file " + file + ": ";
        assertThat(errorWith(file)).isEqualTo(cannot + "this host has no such file");
        for (String line : new String[] {"hunter22", "B=\"hunter22", "B='hunter'22", "B C=hunter22"}) {
            Files.writeString(file, "A=1\n\n" + line + "\n");
            assertThat(errorWith(file))
                    .startsWith(cannot + "line 3 is not NAME=value")
                    .doesNotContain("hunter");
        }
        Files.writeString(file, "A=1", StandardCharsets.UTF_16);
        assertThat(errorWith(file)).isEqualTo(cannot + "it is not UTF-8");
        Files.writeString(file, "A=" + "b ".repeat(1 << 19));
        assertThat(errorWith(file)).isEqualTo(cannot + "it is larger than 1 MiB");
        assertThat(errorWith(folder)).endsWith("it is not a regular file");
    }

    @Test
    void aUsersLinkGivesNoFileThatOnlyTheRunnerCanRead() throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "A=1");
        Files.setPosixFilePermissions(secret, PosixFilePermissions.fromString("---------"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path home = Files.createDirectory(folder.resolve("home"));
        Files.setOwner(
                home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(USER));
        Path own = Files.writeString(home.resolve("own"), "A=22");

        assertThat(errorWith(Files.createSymbolicLink(home.resolve("env"), secret)))
                .contains("may not read it");
        assertThat(output(submit("echo ${#A}", "env_file", own.toString(), "user", USER)))
                .containsExactly("2");
    }

    @Test
    void niceAndUmaskAreSetOrTheCommandDoesNotRun() {
        assertThat(output(submit("nice; umask", "nice", 19, "umask", "027", "user", USER)))
                .containsExactly("19", "0027");

        String id = submit("nice", "nice", -20, "user", USER);
        if (Host.ask("nice", "-n", "-20", "nice").orElseThrow().startsWith("-")) {
            assertThat(output(id)).singleElement().asString().startsWith("-");
        } else {
            assertThat(server.result(id).error())
                    .startsWith("cannot start the command")
                    .contains("nice");
        }
    }

    @Test
    void theMemoryLimitIsForAllProcessesTogether() {
        String holds = "(head -c 20000000 /dev/zero; sleep %s) | tail -c 20000000 >/dev/null";
        String within = submit(holds.formatted("0.4"), "memory_limit", "32MiB");
        String over = submit("%1$s & %1$s".formatted(holds.formatted("600")), "memory_limit", "32MiB");

        assertThat(output(within)).isEmpty();
        assertThat(server.result(over).error()).isEqualTo("killed: it used more than its memory_limit of 32MiB");
    }

    @Test
    void aCommandWithAnUnknownSettingIsNotRun() {
        Map<String, String> known = Map.of("kind", "shell", "command", "umask", "umask", "077");
        Map<String, String> unknown = Map.of("kind", "shell", "command", "true", "ionice", "3");

        assertThat(output(submit("exit 1", "instead", known))).containsExactly("0077");
        assertThat(server.result(submit("exit 1", "instead", unknown)).error()).isEqualTo("exit 1");
    }

    private String errorWith(Path envFile) {
        return server.result(submit("true", "env_file", envFile.toString(), "user", USER))
                .error();
    }
}
