package dev.croniq.plugin;

import dev.croniq.runner.net.Trust;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads environment variables. A blank one counts as unset, and a wrong one is a {@link SetupException}. */
public record Environment(Map<String, String> variables) {
    public Optional<String> text(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    /** The variable, or the file that {@code NAME_FILE} names, without the line break that editors add. */
    public Optional<String> secret(String name) {
        Optional<String> file = text(name + "_FILE");
        if (file.isEmpty()) {
            return text(name).map(set -> variables.get(name)).map(Environment::asTyped);
        }
        if (text(name).isPresent()) {
            throw new SetupException("set either %s or %s_FILE, not both".formatted(name, name));
        }
        try {
            String secret = asTyped(Files.readString(Path.of(file.get())));
            if (secret.isBlank()) {
                throw new SetupException("%s_FILE names %s, which is empty".formatted(name, file.get()));
            }
            return Optional.of(secret);
        } catch (IOException | InvalidPathException e) {
            throw new SetupException(
                    "%s_FILE names %s, which is no readable UTF-8 file".formatted(name, file.get()), e);
        }
    }

    /** Items divided by commas. */
    public List<String> list(String name) {
        return text(name).stream()
                .flatMap(text -> Arrays.stream(text.split(",", -1)))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    public Optional<Boolean> flag(String name) {
        return text(name).map(text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "1", "true", "yes", "on" -> true;
            case "0", "false", "no", "off" -> false;
            default -> throw new SetupException("%s must be 1 or 0, not '%s'".formatted(name, text));
        });
    }

    /** The certificates in the file that {@code CRONIQ_CA_FILE} names. */
    public List<Certificate> privateAuthorities() {
        return authorities(Trust::privateAuthorities);
    }

    /** Those, and the ones in the file that {@code SSL_CERT_FILE} names. */
    public List<Certificate> addedAuthorities() {
        return authorities(Trust::addedAuthorities);
    }

    private List<Certificate> authorities(Function<Trust, List<Certificate>> which) {
        try {
            return which.apply(Trust.from(variables));
        } catch (IllegalArgumentException e) {
            throw new SetupException(String.valueOf(e.getMessage()), e);
        }
    }

    private static String asTyped(String text) {
        return text.replaceAll("\\A\uFEFF|[\r\n]+\\z", "");
    }
}
