package dev.croniq.crontab;

import dev.croniq.crontab.draft.Syntax;
import dev.croniq.plugin.model.LikelySecrets;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * Names jobs after what they run. A name depends neither on the line's number nor on its schedule or options, so it
 * outlasts most edits.
 */
final class Keys {
    private static final int MOST_WORDS = 3;
    private static final Pattern SETTING = Pattern.compile("\\b\\w++=(?:\"[^\"]*+\"|'[^']*+'|[^\\s;]*+)");
    private static final Pattern SEPARATOR = Pattern.compile("&&|\\|\\||;");
    private static final Pattern END = Pattern.compile("(?s)(?:\\s\\d?&?[<>]|[|<>]|\\s#).*");
    private static final Pattern PRELUDE =
            Pattern.compile("\\[\\[?|test|if|elif|for|while|cd|sleep|source|\\.|export|set|umask|command|fi|done|}");
    private static final Pattern WRAPPER = Pattern.compile(
            "then|do|else|[{(]|exec|env|sudo|nice|ionice|nohup|flock|timeout"
                    + "|chronic|time|bundle|(?:ba|z|da)?sh|(?:php|python|perl|ruby|node)[\\d.]*+|.*\\.(?:lock|lck|pid)|\\d.*");
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}][\\p{L}\\d_.:-]*+");

    /** The quoted value of an option, unless that is a shell's command. */
    private static final Pattern QUOTED_VALUE =
            Pattern.compile("(\\s-(?![a-z]?c\\s|-command)[\\w-]++[ =]?+)(?:\"[^\"]*+\"|'[^']*+')");
    /** A long run of letters and digits that changes between the two again and again is no word. */
    private static final Pattern TOKEN = Pattern.compile("(?=[\\p{L}\\d]{12})(?:\\d*+\\p{L}++\\d++){2}");

    private Keys() {}

    /** One name for each job, all different. */
    static List<String> of(List<CronJob> jobs) {
        // Everybody sees a key, so not even its hash depends on a password.
        List<String> commands = jobs.stream()
                .map(job -> LikelySecrets.mask(job.text().command()))
                .toList();
        List<String> names = commands.stream().map(Keys::name).toList();
        names = distinguished(
                names, i -> hash(jobs.get(i).user() + commands.get(i).strip()));
        names = distinguished(names, i -> hash(jobs.get(i).fields()));
        Map<String, Integer> seen = new HashMap<>();
        List<String> twins = names;
        return distinguished(names, i -> String.valueOf(seen.merge(twins.get(i), 1, Integer::sum)));
    }

    /** Every job of a clash gets the suffix, so that the order of the lines decides nothing. */
    private static List<String> distinguished(List<String> names, Function<Integer, String> suffix) {
        Map<String, Long> uses = names.stream().collect(Collectors.groupingBy(name -> name, Collectors.counting()));
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i) + (uses.getOrDefault(names.get(i), 0L) > 1 ? "-" + suffix.apply(i) : ""))
                .toList();
    }

    private static String name(String command) {
        String plain =
                QUOTED_VALUE.matcher(SETTING.matcher(command).replaceAll("")).replaceAll(Keys::withoutText);
        for (String step : SEPARATOR.split(plain, -1)) {
            List<String> words =
                    List.of(END.matcher(step).replaceFirst("").strip().split("\\s+", -1));
            if (PRELUDE.matcher(basename(words.get(0))).matches() || words.contains("-e")) {
                continue;
            }
            List<String> named = program(words);
            if (!named.isEmpty()) {
                return Syntax.slug(String.join(" ", named));
            }
        }
        return Syntax.slug(
                basename(SETTING.matcher(command).replaceAll("").strip().split("\\s", 2)[0]));
    }

    /** A single word stays, since it may be a path. */
    private static String withoutText(MatchResult option) {
        boolean severalWords =
                option.group().substring(option.group(1).length()).contains(" ");
        return Matcher.quoteReplacement(severalWords ? option.group(1) + "?" : option.group());
    }

    /** The program and its first plain arguments. What follows an option may be its value, a password even. */
    private static List<String> program(List<String> words) {
        List<String> named = new ArrayList<>();
        String before = "";
        for (String word : words) {
            String name = basename(word);
            if (named.isEmpty() && PRELUDE.matcher(name).matches()) {
                break;
            }
            boolean counts = named.isEmpty()
                    ? !WRAPPER.matcher(name).matches() && !before.equals("-u")
                    : (!before.startsWith("-") || word.startsWith("/"))
                            && !word.contains("://")
                            && !word.contains("@")
                            && !TOKEN.matcher(name).find();
            if (counts && named.size() < MOST_WORDS && PLAIN.matcher(name).matches()) {
                named.add(name.replaceFirst("\\.(?:sh|py|pl|php|rb|js|jar)$", ""));
            }
            before = word;
        }
        return named;
    }

    private static String basename(String word) {
        String path = word.replaceAll("[\"']", "").replaceFirst("/$", "");
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static String hash(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return HexFormat.of().toHexDigits((short) crc.getValue());
    }
}
