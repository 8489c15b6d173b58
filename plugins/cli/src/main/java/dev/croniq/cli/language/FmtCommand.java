package dev.croniq.cli.language;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.croniqfile.Disk;
import dev.croniq.croniqfile.Formatter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "fmt", description = "Lay out a Croniqfile, keeping every comment.")
public final class FmtCommand extends LanguageCommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", defaultValue = "Croniqfile", description = "Default: Croniqfile.")
    Path file;

    @Option(
            names = {"-w", "--write"},
            description = "Rewrite the file instead of printing it.")
    boolean write;

    @Option(names = "--check", description = "Print nothing, and exit with 1 if the layout would change.")
    boolean check;

    @Override
    int run() {
        if (write && check) {
            throw mistake("Give either --write or --check");
        }
        String text = Disk.readCroniqfile(file);
        String formatted = Formatter.format(file.toString(), text);
        if (!write && !check) {
            out().print(formatted);
            return ExitCode.OK;
        }
        // Git may check a file out with CRLF; that is no reason to fail a check or to change every line.
        String saved = text.contains("\r\n") ? formatted.replace("\n", "\r\n") : formatted;
        if (saved.equals(text)) {
            return ExitCode.OK;
        }
        return check ? fail("%1$s is not formatted; run croniq fmt --write %1$s".formatted(file)) : save(saved);
    }

    /** Writes in place, which keeps the file's owner, its links and a container's mount of it. */
    private int save(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        try {
            Path copy = Files.write(Files.createTempFile("Croniqfile", ".formatted"), bytes);
            try {
                Files.write(file, bytes, StandardOpenOption.TRUNCATE_EXISTING);
            } catch (IOException e) {
                return fail("cannot write %s: %s; the formatted text is in %s".formatted(file, Disk.reason(e), copy));
            }
            Files.delete(copy);
            return ExitCode.OK;
        } catch (IOException e) {
            return fail("cannot use a temporary file: " + Disk.reason(e));
        }
    }
}
