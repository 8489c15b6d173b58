package dev.croniq.crontab;

import dev.croniq.crontab.draft.NotCarried;
import dev.croniq.plugin.model.Secrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The variables in force at the end of a crontab that is being written. A crontab can change one, but not unset it. */
final class Variables {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.-]*+");

    private final Map<String, String> set = new LinkedHashMap<>(Map.of("SHELL", CronJob.DEFAULT_SHELL));

    /** @param prefix goes before the job's command, to hide the variables of the jobs above */
    record Change(String lines, String prefix) {}

    Variables copy() {
        Variables copy = new Variables();
        copy.set.putAll(set);
        return copy;
    }

    Change become(Map<String, String> env, String user, Secrets secrets) {
        Map<String, String> wanted = new LinkedHashMap<>(env);
        // Each cron has another default.
        wanted.putIfAbsent("PATH", CronJob.DEFAULT_PATH);
        // Cron itself reads these, so they go back to what their absence means.
        Map<String, String> absent = Map.of("MAILTO", user, "MAILFROM", "", "CRON_TZ", "", "RANDOM_DELAY", "0");
        List<String> stale = new ArrayList<>();
        for (String name : set.keySet()) {
            if (absent.containsKey(name)) {
                wanted.putIfAbsent(name, absent.get(name));
            } else if (!wanted.containsKey(name) && name.matches("\\w+")) {
                stale.add(name);
            }
        }
        // The shell that unsets a secret has been given it, and may be another user's.
        set.forEach((name, value) -> {
            if (!secrets.mask(value).equals(value)) {
                wanted.putIfAbsent(name, "");
            }
        });
        StringBuilder lines = new StringBuilder();
        wanted.forEach((name, value) -> {
            if (!value.equals(set.put(name, value))) {
                lines.append(assignment(name, value));
            }
        });
        return new Change(lines.toString(), stale.isEmpty() ? "" : "unset " + String.join(" ", stale) + "; ");
    }

    private static String assignment(String name, String value) {
        boolean bare = !value.isEmpty() && value.equals(value.strip()) && "\"'".indexOf(value.charAt(0)) < 0;
        String quote = bare ? "" : value.contains("\"") ? "'" : "\"";
        if (!NAME.matcher(name).matches() || value.matches("(?s).*[\r\n].*") || (!bare && value.contains(quote))) {
            throw new NotCarried("a crontab cannot hold its variable " + name);
        }
        return name + "=" + quote + value + quote + "\n";
    }
}
