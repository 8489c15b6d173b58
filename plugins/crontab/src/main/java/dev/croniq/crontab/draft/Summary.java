package dev.croniq.crontab.draft;

import dev.croniq.plugin.model.Secrets;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What an import or export has to tell, in the order in which it came up. */
public final class Summary {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\\uFFFD&&[^\\t]]");

    private final List<String> lines = new ArrayList<>();
    private int failures;

    /** Text that can neither steer a terminal nor break out of a comment. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    public void say(String text) {
        lines.add(text);
    }

    public void warn(String place, String text) {
        say("  warning: %s: %s".formatted(place, text));
    }

    public void fail(String place, String text) {
        failures++;
        say("  NOT CARRIED OVER: %s: %s".formatted(place, text));
    }

    public int failures() {
        return failures;
    }

    /** @return the exit code */
    public int print(PrintWriter err) {
        lines.forEach(line -> err.println(printable(Secrets.maskUrls(line))));
        return failures == 0 ? 0 : 1;
    }

    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
