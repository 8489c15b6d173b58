package dev.croniq.store.sqlite;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Creates files and folders that only their owner can read. */
final class PrivateFiles {
    private PrivateFiles() {}

    /** Creates the folders above it too. Throws {@link FileAlreadyExistsException} if it exists. */
    static void create(Path file) throws IOException {
        Path folder = file.toAbsolutePath().getParent();
        if (folder != null && !Files.exists(folder)) {
            Files.createDirectories(folder, permissions(file, "rwx------"));
        }
        Files.createFile(file, permissions(file, "rw-------"));
    }

    /** Never opens a file that exists: closing it would drop every lock that this process has on it. */
    static void createIfMissing(Path file) throws IOException {
        try {
            create(file);
        } catch (FileAlreadyExistsException e) {
            if (!Files.isRegularFile(file)) {
                throw new IOException(
                        Files.isDirectory(file) ? "it is a folder, not a file" : e.getFile() + " is in the way", e);
            }
        }
    }

    static Path beside(Path file, String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }

    /** The file system's exceptions often give a path and no cause. */
    static String reason(Throwable failure) {
        return failure instanceof AccessDeniedException denied
                ? "no permission to write " + denied.getFile()
                : String.valueOf(failure.getMessage());
    }

    private static FileAttribute<?>[] permissions(Path path, String mode) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }
}
