package dev.croniq.plugin.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The servers that {@code croniq login} has kept a credential for, by name.
 *
 * @param current the one that commands use unless they name another
 */
public record Contexts(@Nullable String current, Map<String, Context> contexts) {

    private static final Contexts NONE = new Contexts(null, Map.of());

    /** @param tokenId set if the login made the credential, which the logout then revokes */
    public record Context(
            String url,
            String apiKey,
            @Nullable String user,
            @Nullable String tokenId) {

        @Override
        public String toString() {
            return url;
        }
    }

    /** Empty for a process that has no home. */
    public static Optional<Path> file(Map<String, String> variables) {
        Environment environment = new Environment(variables);
        return environment
                .text("XDG_CONFIG_HOME")
                .map(Path::of)
                .or(() -> environment.text("HOME").map(home -> Path.of(home, ".config")))
                .map(folder -> folder.resolve("croniq/contexts.json"));
    }

    public static Contexts read(Map<String, String> variables) {
        return file(variables).filter(Files::exists).map(Contexts::read).orElse(NONE);
    }

    /** Changes the file under a lock, and replaces it whole, so that two logins at once both count. */
    public static void change(Map<String, String> variables, UnaryOperator<Contexts> change) {
        Path file = file(variables)
                .orElseThrow(() -> new SetupException("there is no config folder; set HOME or XDG_CONFIG_HOME"));
        Path folder = file.resolveSibling(".").normalize();
        try {
            Files.createDirectories(folder);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            try (FileChannel lock =
                    FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                lock.lock();
                String text =
                        Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(change.apply(read(variables)));
                // Only its owner can read a temporary file.
                Path next = Files.writeString(Files.createTempFile(folder, "contexts", ".new"), text + "\n");
                Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new SetupException("cannot write %s: %s".formatted(file, e), e);
        }
    }

    public Context named(String name) {
        Context context = contexts.get(name);
        if (context == null) {
            throw new SetupException(
                    "there is no context '%s'; `croniq contexts` lists them, and `croniq login` makes one"
                            .formatted(name));
        }
        return context;
    }

    /** The current one if it is for this server, else the only one that is. */
    Optional<Context> at(String url) {
        List<String> names = contexts.keySet().stream()
                .filter(name -> named(name).url().equals(url))
                .toList();
        if (current != null && names.contains(current)) {
            return Optional.of(named(current));
        }
        if (names.size() > 1) {
            throw new SetupException("the contexts %s are all for %s; name one with --context".formatted(names, url));
        }
        return names.stream().findFirst().map(this::named);
    }

    /** With this one added or replaced, and current. */
    public Contexts with(String name, Context context) {
        Map<String, Context> all = new TreeMap<>(contexts);
        all.put(name, context);
        return new Contexts(name, all);
    }

    /** No other becomes current, since the next command would then reach a server that nobody chose. */
    public Contexts without(String name) {
        Map<String, Context> all = new TreeMap<>(contexts);
        all.remove(name);
        return new Contexts(name.equals(current) ? null : current, all);
    }

    private static Contexts read(Path file) {
        String advice = "; mend it, or delete it and run `croniq login`";
        try {
            Contexts read = Json.MAPPER.readValue(file.toFile(), Contexts.class);
            if (read == null
                    || read.contexts == null
                    || read.contexts.values().stream()
                            .anyMatch(one -> one == null || one.url == null || one.apiKey == null)) {
                throw new SetupException(file + " lacks contexts, or the url or api_key of one" + advice);
            }
            return read;
        } catch (JsonProcessingException e) {
            // The parser's message would quote the text, which holds keys.
            String line =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw new SetupException(file + " is damaged" + line + advice);
        } catch (IOException e) {
            throw new SetupException("cannot read " + e.getMessage(), e);
        }
    }
}
