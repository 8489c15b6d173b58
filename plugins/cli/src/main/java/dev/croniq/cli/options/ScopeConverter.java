package dev.croniq.cli.options;

import dev.croniq.plugin.language.Suggestions;
import dev.croniq.plugin.operations.Scope;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a scope as the API writes it. */
public final class ScopeConverter implements ITypeConverter<Scope> {
    /** For a request to a server, which alone knows the scopes of its plugins. */
    public static final class Any implements ITypeConverter<Scope> {
        @Override
        public Scope convert(String text) {
            return new Scope(text.strip());
        }
    }

    @Override
    public Scope convert(String text) {
        List<String> names = Scope.own().stream().map(Scope::toString).toList();
        return Scope.own().stream()
                .filter(scope -> scope.toString().equals(text.strip()))
                .findAny()
                .orElseThrow(() -> new TypeConversionException(
                        "Croniq itself has no scope '%s' (api-clients update gives a plugin's); %s"
                                .formatted(text, Suggestions.among(text, names))));
    }
}
