package dev.croniq.runner.shell;

import dev.croniq.runner.JobFailure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The user that a job runs as.
 *
 * @param switchCommand what goes before the job's command to become that user; empty if the runner already is
 * @param env that user's {@code HOME}, {@code USER} and {@code LOGNAME}
 */
record Account(List<String> switchCommand, Map<String, String> env) {

    static final Account RUNNERS = new Account(List.of(), Map.of());

    private static final Map<String, String> OWN_IDS = new ConcurrentHashMap<>();

    /** The runner's own id, as {@code id} prints it with this option. */
    static String own(String option) {
        if (!OWN_IDS.containsKey(option)) {
            Host.ask("id", option).ifPresent(id -> OWN_IDS.put(option, id));
        }
        return OWN_IDS.getOrDefault(option, "");
    }

    /** Resolves {@code user} or {@code user:group}, each a name or a number. Fails rather than run as someone else. */
    static Account of(String spec) {
        String[] parts = spec.split(":", 2);
        String user = parts[0];
        Optional<String[]> entry = lookUp("passwd", user);
        String ownId = own("-u");
        String uid = entry.map(fields -> fields[2]).orElse(user);
        Map<String, String> env =
                entry.map(fields -> identity(fields[0], fields[5])).orElse(identity(user, "/"));
        if (parts.length == 1
                && (uid.equals(ownId) || (entry.isEmpty() && user.equals(System.getProperty("user.name"))))) {
            return new Account(List.of(), entry.isPresent() ? env : Map.of());
        }
        String setpriv =
                Host.tool("setpriv").orElseThrow(() -> cannot(spec, "this host has no setpriv (from util-linux)"));
        if (!isId(uid)) {
            throw cannot(spec, "this host has no such user");
        }
        String gid = parts.length == 2
                ? groupId(spec, parts[1])
                : entry.map(fields -> fields[3]).orElse(uid);
        if (uid.equals(ownId) && gid.equals(own("-g"))) {
            return new Account(List.of(), env);
        }
        String groups = entry.isPresent() ? "--init-groups" : "--clear-groups";
        // A runner that may switch user through capabilities, not as root, must not pass them on.
        return new Account(List.of(setpriv, "--reuid", uid, "--regid", gid, groups, "--inh-caps=-all", "--"), env);
    }

    private static String groupId(String spec, String group) {
        return isId(group)
                ? group
                : lookUp("group", group).orElseThrow(() -> cannot(spec, "this host has no such group"))[2];
    }

    /** The largest 32-bit value means "leave unchanged" to the kernel, and larger ones wrap round to root. */
    private static boolean isId(String text) {
        return text.matches("\\d{1,10}") && Long.parseLong(text) < 0xFFFF_FFFFL;
    }

    private static Optional<String[]> lookUp(String database, String key) {
        return Host.ask("getent", database, "--", key)
                .map(line -> line.split(":", -1))
                .filter(fields -> fields.length > 2 && (fields[0].equals(key) || fields[2].equals(key)));
    }

    private static Map<String, String> identity(String name, String home) {
        return Map.of("USER", name, "LOGNAME", name, "HOME", home);
    }

    private static JobFailure cannot(String spec, String reason) {
        return new JobFailure("cannot run as user '" + spec + "': " + reason);
    }
}
