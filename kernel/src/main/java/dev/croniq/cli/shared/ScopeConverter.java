package dev.croniq.cli.shared;

import dev.croniq.plugin.language.Suggestions;
import dev.croniq.plugin.operations.Scope;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a scope as the API writes it. */
public final class ScopeConverter implements ITypeConverter<Scope> {
    @Override
    public Scope convert(String text) {
        List<String> names = Arrays.stream(Scope.values()).map(Scope::toString).toList();
        return Arrays.stream(Scope.values())
                .filter(scope -> scope.toString().equals(text.strip()))
                .findAny()
                .orElseThrow(() -> new TypeConversionException(
                        "there is no scope '%s'; %s".formatted(text, Suggestions.among(text, names))));
    }
}
