package dev.croniq.feature;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Which Croniq this is. */
public record Build(String version, String commit, String time) {
    public static final Build CURRENT = read();

    private static Build read() {
        try (InputStream in = Build.class.getResourceAsStream("build.properties")) {
            Properties values = new Properties();
            values.load(in);
            return new Build(values.getProperty("version"), values.getProperty("commit"), values.getProperty("time"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
