package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNull;

import dev.croniq.croniqfile.Token.Kind;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Directive.Value;
import dev.croniq.plugin.language.DirectiveException;
import dev.croniq.plugin.language.Position;
import dev.croniq.plugin.language.Suggestions;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns statements into directives, putting in what their placeholders stand for. */
final class Placeholders {
    private static final Pattern QUOTED = Pattern.compile("\\{(?:env|vars|file)\\.[\\w./-]{1,200}+}");

    private final Origin origin;
    private final Map<String, String> environment;
    private final Report report;
    private final Map<String, Token> variables = new LinkedHashMap<>();
    private final Map<Token, Integer> uses = new HashMap<>();
    private final Map<Token, String> texts = new HashMap<>();
    private final Map<Source, String> paths = new HashMap<>();
    private final Map<String, String> contents = new TreeMap<>();
    private long expanded;
    private CroniqfileLoader.Outside outside = CroniqfileLoader.Outside.REQUIRED;

    private @Nullable SourceReading source;

    /** The directive whose values are being resolved. */
    private @Nullable Statement resolving;

    /** The top-level statement that holds it. */
    private @Nullable Statement outermost;

    private @Nullable Set<String> sparedJobs;

    Placeholders(Origin origin, Map<String, String> environment, Report report) {
        this.origin = origin;
        this.environment = environment;
        this.report = report;
    }

    Placeholders with(CroniqfileLoader.Outside values) {
        outside = values;
        return this;
    }

    /** Requires only the values that can shape a job other than these, or tell where a job runs. */
    Placeholders sparing(Set<String> jobKeys) {
        sparedJobs = jobKeys;
        return this;
    }

    /** For a source, whose values come from nowhere else. */
    Placeholders from(SourceReading reading) {
        source = reading;
        return this;
    }

    @Nullable
    SourceReading source() {
        return source;
    }

    /** Tells where a source lies, since the path in {@code {file.PATH}} is relative to it. */
    void locate(Source source, String path) {
        paths.put(source, path);
    }

    Set<String> filesRead() {
        return contents.keySet();
    }

    void define(Statement vars) {
        if (vars.block() == null || !vars.values().isEmpty()) {
            report.error(vars.first().position(), "'vars' takes a block and no value", "write vars { NAME value }");
        }
        for (Statement entry : vars.children()) {
            if (entry.values().size() == 1 && entry.block() == null) {
                variables.put(entry.first().text(), entry.values().get(0));
            } else if (!entry.isComment()) {
                report.error(entry.first().position(), "a variable takes one value", "write NAME \"its value\"");
            }
        }
    }

    /** Null if its name or one of its values is faulty, which has then been reported. Its block lacks such ones. */
    @Nullable
    Directive resolve(Statement statement) {
        Statement around = outermost;
        outermost = around == null ? statement : around;
        try {
            return directive(statement);
        } finally {
            outermost = around;
        }
    }

    private @Nullable Directive directive(Statement statement) {
        Token name = statement.first();
        if (name.kind() == Kind.PLACEHOLDER) {
            report.error(name.position(), "a placeholder stands for a value, not for a name", "write the name out");
        }
        List<Value> values = new ArrayList<>(statement.values().size());
        resolving = statement;
        for (Token token : statement.values()) {
            report.attempt(() -> value(token, token.position()).ifPresent(values::add));
        }
        List<Directive> block = statement.block() == null ? null : resolveAll(statement.children());
        if (block != null
                && block.size()
                        < statement.children().stream()
                                .filter(child -> !child.isComment())
                                .count()) {
            report.incomplete.add(name.position());
        }
        boolean named = name.kind() == Kind.WORD || name.kind() == Kind.STRING;
        return named && values.size() == statement.values().size()
                ? new Directive(name.text(), name.position(), List.copyOf(values), block)
                : null;
    }

    List<Directive> resolveAll(List<Statement> statements) {
        List<Directive> directives = new ArrayList<>(statements.size());
        for (Statement statement : statements) {
            Directive directive = resolve(statement);
            if (directive != null) {
                directives.add(directive);
            } else if (!statement.isComment()) {
                report.dropped();
            }
        }
        return List.copyOf(directives);
    }

    /** The token that spells a value out: that of its variable, if it names one. */
    Token spelling(Token token) {
        return isVariable(token) ? variables.getOrDefault(variableName(token), token) : token;
    }

    /** Whether this is the value of a variable that is used in several places. */
    boolean isShared(Token spelling) {
        return uses.getOrDefault(spelling, 0) > 1;
    }

    private Optional<Value> value(Token token, Position at) {
        if (token.kind() == Kind.BROKEN) {
            return Optional.empty();
        }
        if (token.kind() != Kind.PLACEHOLDER) {
            return Optional.of(literal(token, at));
        }
        Optional<Value> value = isVariable(token) ? value(variable(token), at) : Optional.of(external(token, at));
        expanded += value.map(found -> found.text().length()).orElse(0);
        if (expanded > Limits.BYTES) {
            throw report.fatal(at, "the placeholders together stand for more than the limit of 64 MiB", null);
        }
        return value;
    }

    private Value literal(Token token, Position at) {
        // A long variable may be used thousands of times.
        String text = uses.containsKey(token) ? texts.computeIfAbsent(token, Token::text) : token.text();
        if (text.indexOf('{') >= 0 && QUOTED.matcher(text).find()) {
            report.warning(
                    token.position(),
                    "a placeholder inside quotes is plain text",
                    "for a command, set env { NAME {env.NAME} } and write $NAME");
        }
        return new Value(text, at, false);
    }

    private Token variable(Token token) {
        String name = variableName(token);
        Token value = variables.get(name);
        if (value == null) {
            throw error(token, "unknown variable '%s'".formatted(name), Suggestions.among(name, variables.keySet()));
        }
        if (isVariable(value)) {
            throw error(value, "a variable cannot stand for another variable", "write the value out");
        }
        uses.merge(value, 1, Integer::sum);
        return value;
    }

    private Value external(Token token, Position at) {
        if (origin instanceof Origin.Untrusted) {
            throw error(token, "text sent through the API cannot read " + token.raw(), "write a value in its place");
        }
        if (source != null) {
            return granted(token, at, source);
        }
        String inner = token.text();
        String text;
        if (inner.startsWith("file.")) {
            String name = inner.substring("file.".length());
            if (outside == CroniqfileLoader.Outside.UNREAD) {
                return standIn(token, at);
            }
            try {
                text = content(token, name);
            } catch (DirectiveException unreadable) {
                if (isRequired()) {
                    throw unreadable;
                }
                return standIn(token, at);
            }
        } else {
            List<String> parts = nameAndFallback(inner);
            String name = parts.get(0);
            text = environment.get(name);
            if (text == null && parts.size() == 2) {
                return new Value(parts.get(1), at, false);
            }
            if (text == null && !isRequired()) {
                return standIn(token, at);
            }
            if (text == null) {
                throw unset(token, name, "");
            }
        }
        return checked(token, at, text);
    }

    private boolean isRequired() {
        if (sparedJobs == null) {
            return outside == CroniqfileLoader.Outside.REQUIRED;
        }
        Statement block = requireNonNull(outermost);
        if (!block.is("job")) {
            return block.is("defaults") || block.is("import");
        }
        return requireNonNull(resolving).is("require")
                || block.values().stream()
                        .noneMatch(key -> requireNonNull(sparedJobs)
                                .contains(spelling(key).text()));
    }

    private Value granted(Token token, Position at, SourceReading source) {
        boolean isFile = token.text().startsWith("file.");
        List<String> parts = isFile ? List.of() : nameAndFallback(token.text());
        String name = isFile ? token.text() : "env." + parts.get(0);
        if (source.values.lacks(name)) {
            source.used(at, name, null);
            return standIn(token, at);
        }
        Optional<String> text;
        try {
            text = source.values.read(name);
        } catch (IllegalArgumentException refusal) {
            throw new DirectiveException(token.position(), String.valueOf(refusal.getMessage()), null);
        }
        if (text.isEmpty() && parts.size() == 2) {
            return new Value(parts.get(1), at, false);
        }
        Value value = checked(
                token, at, text.orElseThrow(() -> unset(token, isFile ? name : parts.get(0), " on the server")));
        source.used(at, name, value.text());
        return value;
    }

    private static List<String> nameAndFallback(String inner) {
        return inner.startsWith("$")
                ? List.of(inner.substring(1).split(":", 2))
                : List.of(inner.substring("env.".length()));
    }

    private static DirectiveException unset(Token token, String name, String where) {
        return error(
                token,
                "the environment variable '%s' is not set%s".formatted(name, where),
                "set it, or give a fallback: {$%s:value}".formatted(name));
    }

    private Value checked(Token token, Position at, String text) {
        if (Source.firstUnstorable(text) >= 0) {
            throw error(token, token.raw() + " is not UTF-8 text", "encode binary values, as Base64 for example");
        }
        report.resolved(token, text);
        return new Value(text, at, true);
    }

    /** Has the shape that the directive wants where secrets are usual, so that the rest of its block is checked. */
    private Value standIn(Token token, Position at) {
        Statement statement = requireNonNull(resolving);
        report.unknown(at, statement.first().position());
        statement.values().forEach(value -> report.unknown(value.position(), at));
        String name = token.text().replaceAll("\\W", "-");
        String text = switch (statement.first().text().toLowerCase(Locale.ROOT)) {
            case "url", "webhook", "app_url" -> "https://unknown.invalid/" + name;
            case "email", "from" -> name + "@unknown.invalid";
            default -> token.raw();
        };
        return new Value(text, at, true);
    }

    private String content(Token token, String name) {
        try {
            Path file = Path.of(requireNonNull(paths.get(token.source())))
                    .resolveSibling(name)
                    .normalize();
            String content = contents.get(file.toString());
            if (content == null) {
                content = valueIn(file);
                contents.put(file.toString(), content);
            }
            return content;
        } catch (IOException | InvalidPathException e) {
            throw error(
                    token,
                    "cannot read '%s': %s".formatted(name, Disk.reason(e)),
                    "write {file./absolute/path}, or a path relative to this file");
        }
    }

    static String valueIn(Path file) throws IOException {
        return Source.withoutByteOrderMark(Disk.readRegular(file, Limits.VALUE_LENGTH))
                .strip();
    }

    private static boolean isVariable(Token token) {
        return token.kind() == Kind.PLACEHOLDER && token.text().startsWith("vars.");
    }

    private static String variableName(Token token) {
        return token.text().substring("vars.".length());
    }

    private static DirectiveException error(Token token, String message, String suggestion) {
        return new DirectiveException(token.position(), message, suggestion);
    }
}
