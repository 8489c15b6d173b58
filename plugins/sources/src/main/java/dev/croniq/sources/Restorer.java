package dev.croniq.sources;

import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.SourceFile;
import dev.croniq.croniqfile.SourceValues;
import dev.croniq.feature.Configuration;
import dev.croniq.plugin.SetupException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Compiles what was stored. A secret that this node lacks holds up the jobs and channels that need it, and no others. */
record Restorer(Configuration configuration) {

    /** Those of these secrets that this node has now. Blocks. */
    Map<String, String> secretsOf(List<String> names) {
        SourceValues own = configuration.loader().ownValues();
        Map<String, String> values = new HashMap<>();
        for (String name : names) {
            try {
                own.read(name).ifPresent(value -> values.put(name, value));
            } catch (IllegalArgumentException unreadable) {
                // It is named among those that are lacking.
            }
        }
        return values;
    }

    /** @throws SetupException if it does not compile even without its secrets, as when a channel's plugin is missing */
    LiveSource restore(String name, Content content, Map<String, String> secrets) {
        List<String> lacking = content.secrets().stream()
                .filter(one -> !secrets.containsKey(one))
                .toList();
        try {
            String lack = lacking.isEmpty() ? null : "this server lacks " + listed(lacking);
            return LiveSource.of(name, content, compile(content, secrets), secrets, lack);
        } catch (CroniqfileException unfit) {
            try {
                String lack = "one of its secrets is unfit on this server: " + unfit.getMessage();
                return LiveSource.of(name, content, compile(content, Map.of()), secrets, lack);
            } catch (CroniqfileException still) {
                throw new SetupException(
                        "the source '%s' does not compile here: %s".formatted(name, still.getMessage()), still);
            }
        }
    }

    /** Those of these secrets that this node cannot read now, as placeholders. Blocks. */
    Optional<String> lacking(List<String> names) {
        Map<String, String> values = secretsOf(names);
        List<String> lacking =
                names.stream().filter(name -> !values.containsKey(name)).toList();
        return lacking.isEmpty() ? Optional.empty() : Optional.of(listed(lacking));
    }

    private static String listed(List<String> names) {
        return names.stream().map("{%s}"::formatted).collect(Collectors.joining(", "));
    }

    /** For looking at a version, which needs none of its secrets. */
    LiveSource recall(String name, Content content) {
        SourceFile compiled = compile(content, Map.of());
        return LiveSource.of(
                name,
                content,
                new SourceFile(compiled.file(), compiled.places(), compiled.plain(), compiled.secret(), Set.of()),
                Map.of(),
                null);
    }

    private SourceFile compile(Content content, Map<String, String> secrets) {
        SourceValues values = new SourceValues() {
            @Override
            public Optional<String> read(String name) {
                return Optional.ofNullable(content.plain().getOrDefault(name, secrets.get(name)));
            }

            @Override
            public boolean lacks(String name) {
                return !secrets.containsKey(name) && content.secrets().contains(name);
            }
        };
        return configuration
                .loader()
                .loadSource(content.files(), values, configuration.file().blocks(), false);
    }
}
