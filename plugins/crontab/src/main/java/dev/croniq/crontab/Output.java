package dev.croniq.crontab;

import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command's result goes. */
final class Output {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "The file to write. Default: standard output.")
    @Nullable
    Path file;

    @Option(names = "--force", description = "Overwrite OUT if it exists.")
    boolean force;

    /** @param ownerOnly whether the file is closed to other users, as the crontabs of users are */
    void write(String text, boolean ownerOnly, PrintWriter out) {
        if (file == null || file.toString().equals("-")) {
            out.print(text);
            out.flush();
            return;
        }
        try {
            Path folder = file.toAbsolutePath().getParent();
            if (folder != null && !Files.exists(folder)) {
                Files.createDirectories(folder);
            }
            if (!force || !Files.exists(file)) {
                Files.createFile(
                        file,
                        PosixFilePermissions.asFileAttribute(
                                PosixFilePermissions.fromString(ownerOnly ? "rw-------" : "rw-rw-rw-")));
            } else if (ownerOnly && Files.isRegularFile(file)) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            }
            Files.writeString(file, text);
        } catch (FileAlreadyExistsException e) {
            throw new SetupException("%s exists; name another file, or give --force".formatted(file), e);
        } catch (IOException e) {
            throw new SetupException("cannot write %s: %s".formatted(file, e), e);
        }
    }
}
