package dev.croniq.store.sqlite;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Loads SQLite itself. Left alone, the driver checks its unpacked copy byte by byte, which is a twentieth of a server's
 * start, and leaves that megabyte in the temporary folder each time that the process is killed.
 */
final class NativeLibrary {
    private static final String FOLDER = "org.sqlite.lib.path";
    private static final String NAME = "org.sqlite.lib.name";

    private static boolean tried;

    private NativeLibrary() {}

    /** After a failure the driver tries again as it connects, and reports the cause. */
    static synchronized void load() {
        if (tried || System.getProperty(FOLDER) != null || System.getProperty(NAME) != null) {
            return;
        }
        tried = true;
        String name = LibraryLoaderUtil.getNativeLibName();
        String resource = LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name;
        Path folder = Path.of(System.getProperty("org.sqlite.tmpdir", System.getProperty("java.io.tmpdir")));
        try (InputStream library = requireNonNull(SQLiteJDBCLoader.class.getResourceAsStream(resource))) {
            File copy = Files.createTempFile(folder, "croniq-", name).toFile();
            try {
                try (OutputStream out = Files.newOutputStream(copy.toPath())) {
                    library.transferTo(out);
                }
                System.setProperty(FOLDER, copy.getParent());
                System.setProperty(NAME, copy.getName());
                SQLiteJDBCLoader.initialize();
            } finally {
                System.clearProperty(FOLDER);
                System.clearProperty(NAME);
                // Windows keeps a library that is in use.
                if (!copy.delete()) {
                    copy.deleteOnExit();
                }
            }
        } catch (Exception e) {
            LoggerFactory.getLogger(NativeLibrary.class).debug("SQLite is left to the driver to load", e);
        }
    }
}
