package dev.croniq.runner;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.runner.net.Url;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Hides the secret parts of a URL in an answer. Error pages repeat them singly, and in an encoding of their own. */
public final class UrlMask {
    private static final int SHORTEST = 4;

    /** A long part is looked for in pieces, so that one which the page has cut short is found too. */
    private static final int PIECE = 12;

    private static final Map<Integer, String> ENTITIES =
            Map.of((int) '&', "amp", (int) '<', "lt", (int) '>', "gt", (int) '"', "quot", (int) '\'', "apos");

    private final Mask secrets;
    private final List<String> parts;

    /** A part of the URL is secret if it is, or overlaps, one of these secrets. */
    public UrlMask(String url, Mask secrets) {
        this.secrets = secrets;
        String shown = secrets.apply(url);
        parts = Url.parse(url).stream()
                .filter(parsed -> !shown.equals(url))
                .flatMap(UrlMask::parts)
                .filter(part -> !shown.contains(part))
                .flatMap(part -> Stream.of(Url.decode(part), part))
                .distinct()
                .toList();
    }

    public String apply(String text) {
        return secrets.and(parts.stream()
                        .flatMap(UrlMask::pieces)
                        .flatMap(piece -> anySpelling(piece).matcher(text).results())
                        .map(MatchResult::group)
                        .distinct()
                        .toList())
                .apply(text);
    }

    private static Stream<String> parts(Url url) {
        List<String> parts = new ArrayList<>(List.of(url.path().split("/")));
        if (parts.stream().allMatch(segment -> segment.length() < SHORTEST)) {
            parts.add(url.path());
        }
        for (String pair : requireNonNullElse(url.query(), "").split("&", -1)) {
            String value = pair.substring(pair.indexOf('=') + 1);
            parts.add(value.length() < SHORTEST ? pair : value);
        }
        String login = url.login();
        if (login != null) {
            parts.addAll(List.of(login.split(":", 2)));
            parts.add(Base64.getEncoder().encodeToString(Url.decode(login).getBytes(StandardCharsets.UTF_8)));
        }
        return parts.stream();
    }

    /** The last piece overlaps the one before it, so that none is short. */
    private static Stream<int[]> pieces(String part) {
        int[] characters = part.codePoints().toArray();
        int size = Math.min(PIECE, characters.length);
        return IntStream.iterate(0, at -> size >= SHORTEST && at < characters.length, at -> at + size)
                .map(at -> Math.min(at, characters.length - size))
                .mapToObj(at -> Arrays.copyOfRange(characters, at, at + size));
    }

    private static Pattern anySpelling(int[] piece) {
        return Pattern.compile(
                IntStream.of(piece).mapToObj(UrlMask::anySpelling).collect(Collectors.joining()),
                Pattern.CASE_INSENSITIVE);
    }

    /** Percent-encoded once or twice, escaped for HTML or JSON, or as it is. */
    private static String anySpelling(int character) {
        if (character == '+' || character == ' ') {
            return "(?:%(?:25)?2[0b]|&#43;|&#x2b;|\\\\u002b|[+ ])";
        }
        String text = Character.toString(character);
        return "(?:%s|&#0*%d;|&#x0*%x;|%s%s|\\\\?%s)"
                .formatted(
                        HexFormat.of().withPrefix("%(?:25)?").formatHex(text.getBytes(StandardCharsets.UTF_8)),
                        character,
                        character,
                        ENTITIES.containsKey(character) ? "&" + ENTITIES.get(character) + ";|" : "",
                        text.chars().mapToObj("\\\\u%04x"::formatted).collect(Collectors.joining()),
                        Pattern.quote(text));
    }
}
