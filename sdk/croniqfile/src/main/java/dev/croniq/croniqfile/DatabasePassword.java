package dev.croniq.croniqfile;

import dev.croniq.plugin.model.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Keeps a password that is written into {@code server { db }} out of the sources, which get stored. */
final class DatabasePassword {
    private DatabasePassword() {}

    static Sources removeFrom(Sources sources, List<Statement> servers, Placeholders placeholders, Report report) {
        // From the end of each file, so that a replacement moves none of the tokens still to be replaced.
        Map<String, List<Token>> byFile = servers.stream()
                .flatMap(server -> server.children().stream())
                .filter(setting -> setting.is("db"))
                .flatMap(db -> db.values().stream())
                .map(placeholders::spelling)
                .filter(token -> !Secrets.inUrl(token.text()).isEmpty())
                .distinct()
                .sorted(Comparator.comparingInt(Token::start).reversed())
                .collect(Collectors.groupingBy(token -> token.source().name()));
        List<Sources.File> files = new ArrayList<>();
        for (Sources.File file : sources.files()) {
            StringBuilder text = new StringBuilder(file.text());
            for (Token token : byFile.getOrDefault(file.name(), List.of())) {
                if (placeholders.isShared(token)) {
                    report.error(
                            token.position(),
                            "this variable holds the database password, which is never stored, so only 'db' may use it",
                            "take it from the environment: {env.NAME}");
                }
                text.replace(token.start(), token.end(), masked(token));
            }
            files.add(new Sources.File(file.name(), file.path(), text.toString(), file.imports()));
        }
        return new Sources(List.copyOf(files), sources.watched());
    }

    private static String masked(Token token) {
        String raw = token.raw();
        return token.kind() == Token.Kind.PLACEHOLDER
                ? "{" + Secrets.maskUrls(token.text()) + "}"
                : Secrets.maskUrls(raw);
    }
}
