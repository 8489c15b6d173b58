package dev.croniq.croniqfile;

import dev.croniq.plugin.model.JobSetting;
import dev.croniq.plugin.model.JobSettings;
import dev.croniq.plugin.model.Setting;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A place in a text that is being typed, and so need not parse.
 *
 * @param blocks the heads of the blocks around it, the outermost first, each as its words
 * @param words those of its directive that are complete
 */
public record Cursor(List<List<String>> blocks, List<String> words) {

    private static final Map<String, String> SETTING_NAMES = Map.of("paused", "starts_paused", "id", "runner_id");

    /** @param help empty if there is none */
    public record Choice(String word, String help) {}

    /** At the end of this text. Empty within a comment or a string, or past the limits of a file. */
    public static Optional<Cursor> after(String text) {
        Source source = new Source("", text);
        List<List<String>> blocks = new ArrayList<>();
        List<String> words = new ArrayList<>();
        try {
            Lexer lexer = new Lexer(source, new Report());
            for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
                boolean last = token.end() == source.text().length();
                switch (token.kind()) {
                    case OPEN, CLOSE, SEPARATOR -> {
                        if (token.kind() == Token.Kind.OPEN) {
                            blocks.add(words.isEmpty() ? List.of("") : List.copyOf(words));
                        } else if (token.kind() == Token.Kind.CLOSE && !blocks.isEmpty()) {
                            blocks.remove(blocks.size() - 1);
                        }
                        words.clear();
                    }
                    default -> {
                        if (last && token.kind() != Token.Kind.WORD) {
                            return Optional.empty();
                        }
                        if (!last && token.kind() != Token.Kind.COMMENT) {
                            words.add(words.isEmpty() ? token.text().toLowerCase(Locale.ROOT) : token.text());
                        }
                    }
                }
            }
        } catch (CroniqfileException tooFaulty) {
            return Optional.empty();
        }
        return Optional.of(new Cursor(List.copyOf(blocks), List.copyOf(words)));
    }

    /** The key of the job that it stands in, or at the head of. */
    public Optional<String> job() {
        List<String> head = blocks.isEmpty() ? words : blocks.get(0);
        return head.size() > 1 && head.get(0).equals("job") ? Optional.of(head.get(1)) : Optional.empty();
    }

    /** What may be written here: a directive, or the value of a setting that has a few. */
    public List<Choice> choices() {
        if (words.isEmpty()) {
            return names().stream()
                    .distinct()
                    .map(name -> new Choice(name, help(name)))
                    .toList();
        }
        List<String> values = switch (words.get(0)) {
            case "runner" -> List.of("shell", "exec", "http");
            case "retry" -> List.of("exponential", "linear", "fixed", "none");
            case "coalesce" -> List.of("schedule");
            case "if_closed" -> List.of("skip", "next", "previous");
            case "timezone" -> ZoneId.getAvailableZoneIds().stream().sorted().toList();
            default -> setting(words.get(0)).map(JobSetting::choices).orElse(List.of());
        };
        return words.size() > 1
                ? List.of()
                : values.stream().map(value -> new Choice(value, "")).toList();
    }

    /** What the declaration of a setting says about the directive of this name here; else empty. */
    public String help(String name) {
        return setting(name)
                .map(setting -> setting.about().help() + defaultOf(setting))
                .orElse("");
    }

    private static String defaultOf(JobSetting setting) {
        Setting about = setting.about();
        return about.byDefault().isEmpty()
                ? ""
                : " Default: %s%s."
                        .formatted(
                                about.byDefault(),
                                about.forCommand().isEmpty() ? "" : ", or " + about.forCommand() + " for a command");
    }

    private Optional<JobSetting> setting(String name) {
        if (blocks.isEmpty()
                || !List.of("job", "defaults").contains(blocks.get(0).get(0))) {
            return Optional.empty();
        }
        String own = SETTING_NAMES.getOrDefault(name, name);
        String block = blocks.get(blocks.size() - 1).get(0);
        return JobSettings.ALL.stream()
                .filter(setting -> blocks.size() == 1
                        ? setting.path().size() == 1 && setting.name().equals(own)
                        : setting.storedAt().equals(List.of(block.equals("runner") ? "routing" : block, own)))
                .findFirst();
    }

    private List<String> names() {
        if (blocks.isEmpty()) {
            return Stream.concat(FileCompiler.BLOCKS.offered().stream(), Stream.of("alerts"))
                    .toList();
        }
        List<String> head = blocks.get(blocks.size() - 1);
        return switch (head.get(0)) {
            case "job" -> JobDirectives.JOB.offered();
            case "defaults" -> JobDirectives.DEFAULTS.offered();
            case "retry", "dead_letter", "external" ->
                SettingDirectives.block(head.get(0)).offered();
            case "runner" ->
                switch (head.size() > 1 ? head.get(1).toLowerCase(Locale.ROOT) : "") {
                    case "shell" -> RunnerDirectives.SHELL.offered();
                    case "exec" -> RunnerDirectives.EXEC.offered();
                    case "http" -> HttpDirectives.TABLE.offered();
                    default -> RunnerDirectives.ROUTING.offered();
                };
            case "calendar" -> List.of("timezone", "include", "exclude");
            case "concurrency_group" -> List.of("max_concurrent");
            case "server" -> SettingsDirectives.SERVER.offered();
            case "pull_api" -> SettingsDirectives.PULL_API.offered();
            case "observability" -> SettingsDirectives.OBSERVABILITY.offered();
            case "alerts" -> List.of("channel", "rule");
            case "rule" -> AlertsCompiler.RULE.offered();
            default -> ScheduleLine.FIRST_WORDS.contains(head.get(0)) ? ScheduleLine.OPTIONS.offered() : List.of();
        };
    }
}
