package dev.croniq.feature.reports;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.model.Job;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.plugin.model.Secrets;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a caller sees of a job's command and metadata, and the way back, so that a job that was read and sent again keeps its secrets. */
public record MaskedCommands(Secrets secrets) {
    private static final Command BLANK = Command.shell("");

    /** Only an admin may set a command, and so only an admin sees all of it. */
    public Job shownTo(Caller caller, Job job) {
        return (caller.has(Scope.ADMIN) ? secrets.mask(job) : concealed(job))
                .withMetadata(secrets.maskValues(job.metadata()));
    }

    public Job concealed(Job job) {
        return job.command() == null ? job : job.withCommand(concealed(job.command()));
    }

    private Command concealed(Command command) {
        return LikelySecrets.conceal(command, secrets);
    }

    /** Puts the stored values in the place of their masks, and refuses a mask that stands for none. */
    public Job restore(Job sent, Job stored) {
        Map<String, String> metadata = new LinkedHashMap<>(sent.metadata());
        metadata.replaceAll(
                (name, value) -> restore(name, value, stored.metadata().get(name)));
        return sent.withMetadata(Execution.compact(metadata)).withCommand(restore(sent.command(), stored.command()));
    }

    private String restore(String name, String sent, @Nullable String stored) {
        if (stored == null || secrets.mask(stored).equals(stored)) {
            return sent;
        }
        if (sent.equals(secrets.mask(stored))) {
            return stored;
        }
        if (masks(List.of(sent)) > masks(List.of(stored))) {
            throw strayMask("metadata." + name);
        }
        return sent;
    }

    private @Nullable Command restore(@Nullable Command sent, @Nullable Command stored) {
        if (sent == null) {
            return null;
        }
        Command old = requireNonNullElse(stored, BLANK);
        // Whoever read it may have seen less than whoever sends it.
        List<Command> views = List.of(old, secrets.mask(old), concealed(old));
        return sent.with()
                .command(part("command", sent, views, Command::command, List::of))
                .url(part("url", sent, views, Command::url, List::of))
                .stdin(part("stdin", sent, views, Command::stdin, List::of))
                .body(part("body", sent, views, Command::body, List::of))
                .argv(part("argv", sent, views, Command::argv, argv -> argv))
                .env(entries("env", sent, views, Command::env))
                .headers(entries("headers", sent, views, Command::headers))
                .build();
    }

    private interface Part<T> {
        @Nullable
        T of(Command command);
    }

    private static @Nullable Map<String, String> entries(
            String field, Command sent, List<Command> views, Part<Map<String, String>> part) {
        Map<String, String> given = part.of(sent);
        if (given == null) {
            return null;
        }
        Map<String, String> restored = new LinkedHashMap<>(given);
        restored.replaceAll((name, value) -> {
            Part<String> entry = command -> requireNonNullElse(part.of(command), Map.<String, String>of())
                    .get(name);
            return requireNonNullElse(part(field + "." + name, sent, views, entry, List::of), value);
        });
        return restored;
    }

    /** @param views the stored command, and then the ways in which it is shown */
    private static <T> @Nullable T part(
            String field, Command sent, List<Command> views, Part<T> part, Function<T, List<String>> texts) {
        T given = part.of(sent);
        T stored = part.of(views.get(0));
        if (given == null) {
            return null;
        }
        if (views.stream().anyMatch(view -> given.equals(part.of(view)))) {
            return stored;
        }
        List<String> words = texts.apply(given);
        String line = String.join(" ", words);
        boolean wasMasked =
                stored != null && views.stream().anyMatch(view -> hides(texts.apply(stored), part.of(view), texts));
        if (words.contains(Secrets.MASK)
                || LikelySecrets.all(line).contains(Secrets.MASK)
                || (wasMasked && masks(words) > masks(texts.apply(Objects.requireNonNull(stored))))) {
            throw strayMask("command." + field);
        }
        return given;
    }

    private static OperationException strayMask(String field) {
        return OperationException.invalidValue(
                field,
                "holds %s where a hidden value was; give the value, or leave this part as you read it"
                        .formatted(Secrets.MASK));
    }

    /** Whether the view masks a piece of the texts. One that masks them whole leaves nothing to edit. */
    private static <T> boolean hides(List<String> stored, @Nullable T view, Function<T, List<String>> texts) {
        return view != null
                && !texts.apply(view).equals(stored)
                && !texts.apply(view).equals(List.of(Secrets.MASK));
    }

    private static long masks(List<String> texts) {
        return texts.stream()
                .mapToLong(
                        text -> text.length() - text.replace(Secrets.MASK, "").length())
                .sum();
    }
}
