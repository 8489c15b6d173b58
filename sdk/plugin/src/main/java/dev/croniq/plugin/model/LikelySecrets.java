package dev.croniq.plugin.model;

import dev.croniq.runner.Mask;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the passwords, tokens and keys that people write into commands and URLs. It goes by the words around a value, or
 * by a token's well-known shape, and would rather hide too much than too little. Its time is linear in the text.
 */
public final class LikelySecrets {
    /** A shorter value is too often an ordinary word to be masked in a job's output. */
    private static final int SHORTEST_IN_OUTPUT = 6;

    private static final Pattern WORD_BREAK = Pattern.compile("[-_.]++|(?<=[a-z])(?=[A-Z])");
    private static final Pattern SURE_NAME = Pattern.compile(
            "(?:password|passwd|passphrase|secret|token|(?:api|access|secret|private|auth) ?key|(?<!by|com)pass)\\d*+\\b"
                    + "|(?:\\b(?:authorization|pw)|\\w pwd)$");
    private static final Pattern VAGUE_NAME =
            Pattern.compile("\\bkey\\b|\\b(?:auth|cookie|sig|signature|credentials?|pwd)$");
    private static final Pattern NAME_OF_A_SOURCE =
            Pattern.compile("\\b(?:file|path|dir|fd|stdin|url)\\b|^ ?(?:no|ask|skip) ");
    private static final Pattern RANDOM = Pattern.compile("(?=\\D*+\\d)(?=\\P{L}*+\\p{L})[^/.:]++");

    /** As in {@code NAME=x}, {@code --name x}, {@code "Name: x"} and {@code "name": "x"}. */
    private static final Pattern NAMED = Pattern.compile("(?<![\\w.-])(?:(-[\\w.-]{1,100}+) ++(?!-)"
            + "|([\\w.-]{1,100}+)(?:\\\\?[\"'] ?: ?| ?= ?(?<![^ ]= )|: ++)"
            + "|((?i:authorization|cookie)|(?<=[\"']|-H )\\w{1,50}+-[\\w-]{1,50}+|X-[\\w-]{1,50}+):)");

    private static final Pattern SCHEME = Pattern.compile("(?i)(?:bearer|basic|token|apikey|digest) ++");
    private static final Pattern BEARER = Pattern.compile("(?i)\\bbearer ++(?=[\"']?+(?:\\S{8}|\\S{0,7}[\\d*]))");

    /** Where an unquoted value ends. People leave {@code &} and the like in passwords, so those alone end none. */
    private static final Pattern WORD_END =
            Pattern.compile("(?<!\\\\)\\s|\\\\?[\"'`](?!\\w)|&&|\\|\\||[&;][\\w.-]{1,100}+=|[&;|),](?:\\s|$)|$");

    private static final Pattern STEP_END = Pattern.compile("\\s(?:\\||&&|\\|\\|)\\s|$");

    /** Texts whose first group is a secret. */
    private static final List<Pattern> SHAPES = Stream.of(
                    "://[^:/@\\s]{0,200}+:(?!\\d++/|\\$[{(A-Z_])([^?\\s]{1,300}|[^/\\s]{1,300})@",
                    "://([\\w-]{20,200}+)@",
                    "\\s(?:-u|--user)[ =][\"']?+([\\w-]{8,200}+):(?=[\\s\"']|$)",
                    "\\b((?:[a-z]{2,4}_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|sk-(?=\\S{20})|AKIA|AIza"
                            + "|croniq_(?=pat_|\\p{XDigit}{16})|eyJ)[\\w.-]{8,}+)",
                    "(?:hooks\\.slack\\.com/\\w++/|discord(?:app)?\\.com/api/webhooks/|api\\.telegram\\.org/bot)([\\w/:*-]++)",
                    "\\b(?:sqlplus|expdp|impdp|rman) (?:[-\\w]++ ){0,3}[\"']?+\\w++/(?!\\$)([^@\\s\"']++)",
                    "\\b(?:echo|printf) ++(?:-n )?+(?![\"]?\\$)([^|]{1,200}?) ?\\|[^|]{0,200}?"
                            + "(?:--password-stdin|--passphrase-fd|sudo -S|kinit|chpasswd)")
            .map(Pattern::compile)
            .toList();

    /** @param option what comes before a password among the program's arguments */
    private record Program(Pattern name, Pattern option) {
        Program(String names, String option) {
            this(Pattern.compile("\\b(?:" + names + ")\\b"), Pattern.compile("\\s[\"']?+(?:" + option + ")"));
        }
    }

    private static final List<Program> PROGRAMS = List.of(
            new Program(
                    "curl",
                    "(?:-[a-zA-Z]{0,10}[uU]|--(?:proxy-)?user)[ =]*+[\"']?+[^\\s:]{0,200}+:|-b ++(?=\\S{1,200}=)"),
            new Program("mysql\\w*+|mariadb|7za?", "-p(?!\\s)"),
            new Program("sshpass|mongo\\w*+|(?:docker|podman) login", "-p *+"),
            new Program("rabbitmqadmin|mqttx?|cqlsh|influx|cypher-shell|(?:az|oc|helm registry) login", "-p ++"),
            new Program("redis-cli", "-a ++"),
            new Program("ldap\\w++", "-w ++"),
            new Program("sqlcmd|ipmitool|mosquitto_[ps]ub|zip|unzip", "-P ++"),
            new Program("openssl", "-k ++|pass:"),
            new Program("lftp|smbclient", "-[uU] ?+[\"']?+[^\\s,%]{1,200}+[,%]"));

    /** @param sure false if only a name such as {@code key} speaks for it */
    private record Found(int start, int end, boolean sure) {}

    private LikelySecrets() {}

    public static boolean in(String text) {
        return !find(text).isEmpty();
    }

    /** Whether a variable or a header holds one, going by its name too. */
    public static boolean in(String name, String value) {
        return (namesOne(words(name)) && !value.isEmpty() && !value.startsWith("/")) || in(value);
    }

    public static List<String> all(String text) {
        return find(text).stream()
                .map(found -> text.substring(found.start, found.end))
                .toList();
    }

    public static String mask(String text) {
        return mask(text, Secrets.NONE);
    }

    /** In one pass, since a known secret may be the very word that gives a likely one away. */
    private static String mask(String text, Secrets known) {
        return Mask.starred(text, hiddenIn(text, known));
    }

    /** The command as those see it who may not set it: without the values that people put secrets in. */
    public static Command conceal(Command command, Secrets known) {
        CommandBuilder shown = CommandBuilder.builder(command);
        Optional.ofNullable(command.command()).map(text -> mask(text, known)).ifPresent(shown::command);
        Optional.ofNullable(command.url()).map(text -> mask(text, known)).ifPresent(shown::url);
        Optional.ofNullable(command.argv())
                .map(argv -> maskArguments(argv, known))
                .ifPresent(shown::argv);
        Optional.ofNullable(command.env()).map(LikelySecrets::namesOnly).ifPresent(shown::env);
        Optional.ofNullable(command.headers()).map(LikelySecrets::namesOnly).ifPresent(shown::headers);
        return shown.stdin(command.stdin() == null ? null : Secrets.MASK)
                .body(command.body() == null ? null : Secrets.MASK)
                .build();
    }

    /** Those that are sure enough to be masked in what the command prints. */
    public static Secrets of(Command command) {
        List<String> texts = new ArrayList<>(command.texts());
        Optional.ofNullable(command.argv()).map(LikelySecrets::line).ifPresent(texts::add);
        List<String> values = new ArrayList<>();
        for (String text : texts) {
            find(text).stream()
                    .filter(Found::sure)
                    .forEach(found -> values.add(text.substring(found.start, found.end)));
        }
        addNamed(command.env(), values);
        addNamed(command.headers(), values);
        return Secrets.of(values.stream()
                .filter(value -> value.length() >= SHORTEST_IN_OUTPUT)
                .toList());
    }

    private static void addNamed(@Nullable Map<String, String> entries, List<String> values) {
        if (entries != null) {
            entries.forEach((name, value) -> {
                String bare = value.substring(afterScheme(value, 0));
                if (namesOne(words(name)) && isSure(words(name), bare)) {
                    values.add(bare);
                }
            });
        }
    }

    private static List<Found> find(String text) {
        List<Found> all = new ArrayList<>();
        for (Pattern shape : SHAPES) {
            shape.matcher(text).results().forEach(match -> all.add(new Found(match.start(1), match.end(1), true)));
        }
        findAfter(BEARER.matcher(text), text, text.length(), all);
        for (Program program : PROGRAMS) {
            Matcher name = program.name.matcher(text);
            for (int from = 0; name.find(from); ) {
                from = next(STEP_END, text, name.end());
                findAfter(program.option.matcher(text).region(name.end(), from), text, from, all);
            }
        }
        findNamed(text, all);
        return all;
    }

    private static void findAfter(Matcher before, String text, int limit, List<Found> all) {
        while (before.find()) {
            String head = before.group();
            char quote =
                    head.chars().filter(LikelySecrets::isQuote).count() == 1 ? head.contains("'") ? '\'' : '"' : ' ';
            Found found = valueAt(text, before.end(), quote);
            if (found != null) {
                all.add(found);
                before.region(Math.min(found.end, limit), limit);
            }
        }
    }

    private static void findNamed(String text, List<Found> all) {
        Matcher named = NAMED.matcher(text);
        for (int from = 0; named.find(from); ) {
            from = named.end();
            String name = words(named.group(named.group(1) != null ? 1 : named.group(2) != null ? 2 : 3));
            if (!namesOne(name)) {
                continue;
            }
            // A quoted header's value runs to the end of the quotes.
            boolean header = named.start() > 0 && named.group().matches("[\\w.-]++: *+");
            Found found = valueAt(text, afterScheme(text, from), header ? text.charAt(named.start() - 1) : ' ');
            if (found != null) {
                from = found.end;
                String value = text.substring(found.start, found.end);
                boolean harmless =
                        value.startsWith("/") || (value.length() < SHORTEST_IN_OUTPUT && !value.equals(Secrets.MASK));
                if (!harmless || SURE_NAME.matcher(name).find()) {
                    all.add(new Found(found.start, found.end, isSure(name, value)));
                }
            }
        }
    }

    /**
     * Null if there is none, or if the shell reads it from elsewhere.
     *
     * @param opened the quote, if it is one, at whose end the value ends
     */
    private static @Nullable Found valueAt(String text, int at, char opened) {
        int start = at;
        char quote = opened;
        int mark = text.startsWith("\\", at) ? at + 1 : at;
        if (mark < text.length() && isQuote(text.charAt(mark)) && text.charAt(mark) != opened) {
            quote = text.charAt(mark);
            start = mark + 1;
        }
        if (start == text.length() || (quote != '\'' && "$`".indexOf(text.charAt(start)) >= 0)) {
            return null;
        }
        int end = start;
        if (isQuote(quote)) {
            // A quote that was opened with a backslash is closed with one.
            String closing = mark > at && start > at ? "\\" + quote : String.valueOf(quote);
            while (end < text.length() && !text.startsWith(closing, end)) {
                end = Math.min(text.length(), end + (quote == '"' && text.charAt(end) == '\\' ? 2 : 1));
            }
        } else {
            end = next(WORD_END, text, start);
        }
        return end == start ? null : new Found(start, end, true);
    }

    private static int afterScheme(String text, int at) {
        Matcher scheme = SCHEME.matcher(text).region(at, text.length());
        return scheme.lookingAt() ? scheme.end() : at;
    }

    private static int next(Pattern end, String text, int from) {
        Matcher matcher = end.matcher(text);
        return matcher.find(from) ? matcher.start() : text.length();
    }

    private static boolean isQuote(int character) {
        return character == '"' || character == '\'';
    }

    private static String words(String name) {
        return WORD_BREAK.matcher(name).replaceAll(" ").toLowerCase(Locale.ROOT);
    }

    private static boolean namesOne(String words) {
        return (SURE_NAME.matcher(words).find() || VAGUE_NAME.matcher(words).find())
                && !NAME_OF_A_SOURCE.matcher(words).find();
    }

    private static boolean isSure(String words, String value) {
        return SURE_NAME.matcher(words).find()
                ? !value.startsWith("/")
                : RANDOM.matcher(value).matches();
    }

    private static BitSet hiddenIn(String text, Secrets known) {
        BitSet hidden = known.mask.hiddenIn(text);
        find(text).forEach(found -> hidden.set(found.start, found.end));
        return hidden;
    }

    /** An option and its value are two arguments, so they are judged as one line. */
    private static List<String> maskArguments(List<String> argv, Secrets known) {
        String line = line(argv);
        BitSet hidden = hiddenIn(line, Secrets.NONE);
        List<String> masked = new ArrayList<>();
        int at = 0;
        for (String argument : argv) {
            int quotes = quoted(argument).length() - argument.length();
            int start = at + quotes / 2;
            BitSet own = hidden.get(start, start + argument.length());
            own.or(hiddenIn(argument, known));
            masked.add(Mask.starred(argument, own));
            at += argument.length() + quotes + 1;
        }
        return masked;
    }

    private static String line(List<String> argv) {
        return String.join(" ", argv.stream().map(LikelySecrets::quoted).toList());
    }

    /** No shell reads an argument, so spaces and a leading dollar sign are part of it. */
    private static String quoted(String argument) {
        return argument.contains(" ") || argument.startsWith("$") ? "'" + argument + "'" : argument;
    }

    private static Map<String, String> namesOnly(Map<String, String> entries) {
        Map<String, String> shown = new LinkedHashMap<>(entries);
        shown.replaceAll((name, value) -> Secrets.MASK);
        return shown;
    }
}
