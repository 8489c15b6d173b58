package dev.croniq.plugin.model;

import dev.croniq.runner.Mask;
import dev.croniq.runner.net.Url;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Values that must not be stored or shown. One shorter than {@value Mask#SHORTEST_IN_TEXT} characters is masked only where
 * it is the whole text: masking each "1" of a log would ruin the log, and give the secret away too.
 */
public final class Secrets {
    public static final String MASK = Mask.STARS;
    public static final Secrets NONE = of(List.of());

    /** The user's password ends at the last "@" before the query, because people do not always escape one. */
    private static final Pattern URL_PASSWORD =
            Pattern.compile("://[^:/@\\s]*+:([^?\\s]{1,1024})@|(?i:password=)([^&\\s\"]++)");

    /** A piece of a web address, past its host, that is no ordinary word: it is long, or holds a digit. */
    private static final Pattern TOKEN_IN_URL =
            Pattern.compile("(?<=[/=])(?<!//)(?:[^/?&=#]{16,}+|(?=[^/?&=#\\d]*+\\d)[^/?&=#]{8,}+)(?!=)");

    private final Set<String> values;
    private final Map<String, String> placeholders;
    private final List<String> texts;
    final Mask mask;

    private Secrets(Set<String> values, Map<String, String> placeholders) {
        this.values = values;
        this.placeholders = placeholders;
        // Output arrives line by line, so each line of a key or certificate has to be known.
        Stream<String> lines = values.stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(line -> line.length() >= Mask.SHORTEST_IN_TEXT);
        texts = Stream.concat(values.stream(), lines).distinct().sorted().toList();
        mask = Mask.NONE.and(texts);
    }

    public static Secrets of(Collection<String> values) {
        return new Secrets(
                values.stream().filter(value -> !value.isBlank()).collect(Collectors.toUnmodifiableSet()), Map.of());
    }

    /** @param byValue the placeholder that each came from, as it was written; empty where several gave the same */
    public Secrets from(Map<String, String> byValue) {
        return new Secrets(values, Map.copyOf(byValue));
    }

    /** The one placeholder that gave this value. */
    public Optional<String> placeholderOf(String value) {
        return Optional.ofNullable(placeholders.get(value)).filter(written -> !written.isEmpty());
    }

    /** The password of a URL, as written and decoded. */
    public static Secrets inUrl(String url) {
        return of(URL_PASSWORD
                .matcher(url)
                .results()
                .map(found -> found.group(found.group(1) == null ? 2 : 1))
                .flatMap(password -> Stream.of(password, decoded(password)))
                .toList());
    }

    /** The text without the passwords of its URLs, however short they are. */
    public static String maskUrls(String text) {
        return URL_PASSWORD.matcher(text).replaceAll(found -> {
            int group = found.group(1) == null ? 2 : 1;
            return Matcher.quoteReplacement(text.substring(found.start(), found.start(group))
                    + MASK
                    + text.substring(found.end(group), found.end()));
        });
    }

    public Secrets and(Secrets others) {
        Map<String, String> both = new HashMap<>(placeholders);
        others.placeholders.forEach((value, written) -> both.merge(value, written, (a, b) -> a.equals(b) ? a : ""));
        return new Secrets(
                Stream.concat(values.stream(), others.values.stream()).collect(Collectors.toUnmodifiableSet()), both);
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    /**
     * Those that the command holds, and the {@link LikelySecrets} that are written out in it. The tokens in a secret URL
     * count too, since an error page repeats a path without its host.
     */
    public Secrets usedBy(Command command) {
        List<String> texts = command.texts();
        return of(values.stream()
                        .filter(value -> texts.stream()
                                .anyMatch(text -> value.length() < Mask.SHORTEST_IN_TEXT
                                        ? text.equals(value)
                                        : text.contains(value)))
                        .flatMap(value -> Stream.concat(Stream.of(value), tokensIn(value)))
                        .toList())
                .and(LikelySecrets.of(command));
    }

    private static Stream<String> tokensIn(String value) {
        return value.matches("(?i)https?://\\S++")
                ? TOKEN_IN_URL.matcher(value).results().map(MatchResult::group)
                : Stream.empty();
    }

    /** All that {@link #mask(String)} looks for, sorted: the values, and their parts. */
    public List<String> texts() {
        return texts;
    }

    public String mask(String text) {
        return mask.apply(text);
    }

    /** Masks these secrets and the others in one pass. */
    public String mask(String text, Secrets others) {
        if (isEmpty() && others.isEmpty()) {
            return text;
        }

        // Secrets may overlap: replacing one at a time would leave a part of the other.
        BitSet hidden = mask.hiddenIn(text);
        hidden.or(others.mask.hiddenIn(text));
        return Mask.starred(text, hidden);
    }

    /** The job as it may be shown or stored. */
    public Job mask(Job job) {
        Command command = job.command();
        return command == null || values.isEmpty() ? job : job.withCommand(mask(command));
    }

    public Command mask(Command command) {
        CommandBuilder masked = CommandBuilder.builder(command);
        Optional.ofNullable(command.command()).map(this::mask).ifPresent(masked::command);
        Optional.ofNullable(command.stdin()).map(this::mask).ifPresent(masked::stdin);
        if (command.argv() != null) {
            masked.argv(command.argv().stream().map(this::mask).toList());
        }
        Optional.ofNullable(command.env()).map(this::maskValues).ifPresent(masked::env);
        Optional.ofNullable(command.url()).map(this::mask).ifPresent(masked::url);
        Optional.ofNullable(command.headers()).map(this::maskValues).ifPresent(masked::headers);
        Optional.ofNullable(command.body()).map(this::mask).ifPresent(masked::body);
        return masked.build();
    }

    public Map<String, String> maskValues(Map<String, String> entries) {
        if (isEmpty()) {
            return entries;
        }
        Map<String, String> masked = new LinkedHashMap<>(entries);
        masked.replaceAll((name, value) -> mask(value));
        return masked;
    }

    @Override
    public String toString() {
        return "Secrets[" + values.size() + "]";
    }

    private static String decoded(String password) {
        try {
            return Url.decode(password);
        } catch (IllegalArgumentException notPercentEncoded) {
            return password;
        }
    }
}
