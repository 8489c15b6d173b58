package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.model.Command;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What {@code runner http} may hold. */
final class HttpDirectives {
    static final DirectiveTable<Command> TABLE = DirectiveTable.<Command>of("runner http")
            .on("url", (call, d) -> call.withUrl(Values.at(d.position(), () -> HttpParts.checkUrl(d.text()))))
            .on("method", (call, d) -> call.withMethod(method(d)))
            .on("header", HttpDirectives::header)
            .on("body", (call, d) -> call.withBody(d.value().text()))
            .on("expect_status", (call, d) -> call.withExpectStatus(statuses(d)));

    private HttpDirectives() {}

    private static String method(Directive directive) {
        List<String> methods = HttpParts.METHODS.stream()
                .map(method -> method.toLowerCase(Locale.ROOT))
                .toList();
        return directive.value().oneOf(methods).toUpperCase(Locale.ROOT);
    }

    private static Command header(Command call, Directive directive) {
        List<String> texts = directive.texts();
        if (texts.size() < 2) {
            throw directive.error("'header' takes a name and a value", "write header Authorization Bearer {env.TOKEN}");
        }
        Map<String, String> headers = new LinkedHashMap<>(requireNonNullElse(call.headers(), Map.of()));
        // A placeholder is a value of its own, so "Bearer" and a secret can only come as two.
        String value = String.join(" ", texts.subList(1, texts.size()));
        headers.put(texts.get(0), Values.at(directive.position(), () -> HttpParts.checkHeader(texts.get(0), value)));
        return call.withHeaders(headers);
    }

    private static List<Integer> statuses(Directive directive) {
        return directive.someValues().stream()
                .map(value -> value.integer(HttpParts.LOWEST_STATUS, HttpParts.HIGHEST_STATUS))
                .distinct()
                .toList();
    }
}
