package dev.croniq.sources.cli;

import dev.croniq.croniqfile.Sources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks which commit some files are from. */
final class Git {
    private Git() {}

    /** Null without git or a repository. It ends in {@code -dirty} unless that commit has the files as they are. */
    static @Nullable String commitOf(Path folder, List<Sources.File> files) {
        List<String> status =
                new ArrayList<>(List.of("--literal-pathspecs", "status", "--porcelain", "--ignored", "--"));
        files.forEach(file -> status.add(file.path()));
        return ask(folder, List.of("rev-parse", "HEAD"))
                .map(commit ->
                        commit + (ask(folder, status).filter(String::isEmpty).isPresent() ? "" : "-dirty"))
                .orElse(null);
    }

    private static Optional<String> ask(Path folder, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of("git", "-C", folder.toString()));
        command.addAll(arguments);
        try {
            Process git = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String answer = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return git.onExit().join().exitValue() == 0 ? Optional.of(answer.strip()) : Optional.empty();
        } catch (IOException noGit) {
            return Optional.empty();
        }
    }
}
