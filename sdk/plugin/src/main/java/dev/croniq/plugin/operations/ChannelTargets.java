package dev.croniq.plugin.operations;

import dev.croniq.runner.common.Glob;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Matches a channel's target with a grant. A URL can read like a granted one, and yet lead elsewhere. */
final class ChannelTargets {
    /** A segment that starts with two dots, however often it is encoded. */
    private static final Pattern STEP_UP = Pattern.compile("(?i)(?:[/\\\\]|%(?:25)*+(?:2f|5c))(?:\\.|%(?:25)*+2e){2}");

    private ChannelTargets() {}

    static boolean stepsUp(String target) {
        return target.contains("://")
                && STEP_UP.matcher(target.split("[?#]", 2)[0]).find();
    }

    /** @param target its kind, a colon and where it leads */
    static boolean isGranted(List<String> globs, String target) {
        Optional<String> host = hostOf(target, "/\\\\?#");
        // A wildcard in the host must not reach into a login or a path.
        return globs.stream()
                .anyMatch(glob -> Glob.matches(glob, target)
                        && hostOf(glob, "/")
                                .map(own -> Glob.matches(own, host.orElse("")))
                                .orElse(true));
    }

    /** With its port. */
    private static Optional<String> hostOf(String url, String ends) {
        Matcher authority = Pattern.compile("://([^" + ends + "]*+)").matcher(url);
        return authority.find()
                ? Optional.of(authority.group(1)).map(text -> text.substring(text.lastIndexOf('@') + 1))
                : Optional.empty();
    }
}
