package dev.croniq.crontab;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Printable;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.crontab.Crontab.Format;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.cli.Croniqfiles;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.operations.ManagedBy;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code croniq export}, and {@code croniq export --crontab} */
@Command(
        name = "export",
        sortOptions = false,
        description = "Write the server's jobs as a Croniqfile or, with --crontab, a Croniqfile's jobs as a crontab.")
public final class ExportCommand extends SessionCommand {
    @Option(names = "--job", paramLabel = "GLOB", description = "Only these jobs of the server.")
    @Nullable
    String jobs;

    @Option(
            names = "--managed-by",
            paramLabel = "api|dsl",
            description = "Only those of the API and dashboard, or of files.")
    @Nullable
    ManagedBy managedBy;

    @Option(
            names = "--crontab",
            description =
                    "Write a crontab, and name what cron cannot express. FILE and the options after --force are for this.")
    boolean crontab;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Default: Croniqfile.")
    Path file = Path.of("Croniqfile");

    @Mixin
    Output output = new Output();

    @Option(
            names = "--host",
            paramLabel = "NAME",
            description = "Only the jobs of this host; 'any' for those that have none.")
    @Nullable
    String host;

    @Option(names = "--user", paramLabel = "NAME", description = "Only the jobs of this user.")
    @Nullable
    String user;

    @Option(
            names = "--format",
            paramLabel = "user|system",
            description = "Default: user with --user, and otherwise system, for /etc/cron.d.")
    @Nullable
    Format format;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            converter = ZoneConverter.class,
            description = "The zone of the host that gets the crontab. Default: this one's.")
    ZoneId timezone = ZoneId.systemDefault();

    @Override
    public Integer call() {
        var given = spec.commandLine().getParseResult();
        if (crontab
                ? jobs != null || managedBy != null
                : given.hasMatchedPositional(0)
                        || Stream.of("--host", "--user", "--format", "--timezone")
                                .anyMatch(given::hasMatchedOption)) {
            throw mistake(
                    crontab
                            ? "--job and --managed-by do not go with --crontab"
                            : "FILE, --host, --user, --format and --timezone need --crontab; -o names the file to write");
        }
        return crontab ? writeCrontab() : writeCroniqfile();
    }

    private int writeCroniqfile() {
        String owner = managedBy == null ? null : managedBy.name().toLowerCase(Locale.ROOT);
        JsonNode answer =
                session.client().get(RestClient.query("/v1/croniqfile/export", "job_key", jobs, "managed_by", owner));
        // An empty file, once applied, would retire every job of its source.
        if (answer.path("jobs").asInt() == 0) {
            throw new OperationException(404, "not_found", "there is no such job, so nothing was written");
        }
        output.write(answer.path("text").asText(), true, out());
        answer.path("notes").forEach(note -> err().println(Printable.line("warning: " + note.asText())));
        return ExitCode.OK;
    }

    private int writeCrontab() {
        Summary summary = new Summary();
        Format chosen = requireNonNullElse(format, user == null ? Format.SYSTEM : Format.USER);
        Croniqfiles language = session.croniqfiles();
        Croniqfiles.Compiled compiled = language.compile(file, Export.chosen(host, user));
        String text = new Export(language, compiled, chosen, timezone, summary).write(host, user);
        output.write(text, true, out());
        return summary.print(err());
    }
}
