package dev.croniq.runner.shell;

import dev.croniq.runner.JobFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of {@code NAME=value} lines on the runner's host. Its values are secrets, so no error quotes it. */
final class EnvFile {
    private static final int MOST_BYTES = 1 << 20;
    private static final Pattern LINE = Pattern.compile("""
            [\\x20\\t]*+
            (?: (?:export[\\x20\\t]++)? (?<name>[A-Za-z_]\\w*+) [\\x20\\t]*+ =
                (?: [\\x20\\t]*+ '(?<single>[^']*+)'
                  | [\\x20\\t]*+ "(?<double>(?:[^"\\\\]++|\\\\.)*+)"
                  | (?![\\x20\\t]*+['"]) (?<bare>(?:[^\\x20\\t\\n]++|[\\x20\\t]++(?!\\#))*+) ) )?
            [\\x20\\t]*+ (?:\\#[^\\n]*+)? (?:\\n|\\z)""", Pattern.COMMENTS | Pattern.DOTALL);

    private EnvFile() {}

    static Map<String, String> read(String file, Account account) {
        try {
            byte[] bytes = bytes(Path.of(file), account);
            if (bytes.length > MOST_BYTES) {
                throw cannot(file, "it is larger than 1 MiB");
            }
            return parse(
                    file,
                    StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString());
        } catch (CharacterCodingException e) {
            throw cannot(file, "it is not UTF-8");
        } catch (NoSuchFileException e) {
            throw cannot(file, "this host has no such file");
        } catch (AccessDeniedException e) {
            throw cannot(file, "the runner may not read it");
        } catch (IOException e) {
            throw cannot(file, String.valueOf(e.getMessage()));
        }
    }

    /** The texts to mask. A value may be printed a line at a time. */
    static List<String> secrets(Map<String, String> variables) {
        return variables.values().stream()
                .flatMap(String::lines)
                .map(String::strip)
                .distinct()
                .toList();
    }

    private static byte[] bytes(Path file, Account account) throws IOException {
        Path real = file.toRealPath();
        if (!Files.isRegularFile(real)) {
            throw new IOException("it is not a regular file");
        }
        if (account.switchCommand().isEmpty() || (isOurs(file) && isOurs(real))) {
            try (InputStream in = Files.newInputStream(real)) {
                return in.readNBytes(MOST_BYTES + 1);
            }
        }
        // Whoever owns a part of the path could point it at any file that the runner can read.
        List<String> argv = new ArrayList<>(account.switchCommand());
        argv.addAll(List.of(
                Host.tool("head").orElse("/usr/bin/head"),
                "-c",
                String.valueOf(MOST_BYTES + 1),
                "--",
                file.toString()));
        var builder = new ProcessBuilder(argv).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        Process reader = builder.start();
        try (InputStream in = reader.getInputStream()) {
            byte[] bytes = in.readAllBytes();
            if (reader.onExit().join().exitValue() != 0) {
                throw new IOException("a user owns a part of its path, and the job's user may not read it");
            }
            return bytes;
        }
    }

    private static boolean isOurs(Path path) throws IOException {
        for (Path part = path; part != null; part = part.getParent()) {
            String owner = String.valueOf(Files.getAttribute(part, "unix:uid", LinkOption.NOFOLLOW_LINKS));
            if (!owner.equals("0") && !owner.equals(Account.own("-u"))) {
                return false;
            }
        }
        return true;
    }

    private static Map<String, String> parse(String file, String content) {
        String text = content.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
        Map<String, String> variables = new LinkedHashMap<>();
        Matcher line = LINE.matcher(text);
        for (int at = 0; at < text.length(); at = line.end()) {
            if (!line.region(at, text.length()).lookingAt()) {
                throw cannot(
                        file,
                        "line " + (text.substring(0, at).lines().count() + 1)
                                + " is not NAME=value, or its quotes do not enclose the value");
            }
            if (line.group("name") != null) {
                variables.put(line.group("name"), value(line));
            }
        }
        return variables;
    }

    private static String value(Matcher line) {
        if (line.group("double") != null) {
            return line.group("double").replaceAll("\\\\([\"\\\\$`])", "$1");
        }
        return line.group("single") != null
                ? line.group("single")
                : line.group("bare").strip();
    }

    private static JobFailure cannot(String file, String reason) {
        return new JobFailure("cannot use the env_file " + file + ": " + reason);
    }
}
