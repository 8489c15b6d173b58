package dev.croniq.crontab;

import static dev.croniq.crontab.draft.Syntax.quoted;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.Syntax;
import dev.croniq.plugin.model.LikelySecrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The alert rules that mail the output of jobs, as cron and anacron do. */
final class Mails {
    private final Draft draft;
    private final Map<Mail, List<String>> jobs = new LinkedHashMap<>();

    /** Who is mailed, and when. */
    record Mail(String to, String from, boolean onlyFailures) {
        /** @param env the job's, of which {@code MAILTO} and {@code MAILFROM} count */
        static Mail of(Map<String, String> env, String user, boolean onlyFailures) {
            String to = env.getOrDefault("MAILTO", user.replaceFirst(":.*", "")).strip();
            return new Mail(to.matches("/dev/null|\"\"") ? "" : to, env.getOrDefault("MAILFROM", ""), onlyFailures);
        }
    }

    Mails(Draft draft) {
        this.draft = draft;
    }

    /** Cron runs a job whose mail it cannot send, so a faulty address costs the mail alone. */
    void add(String place, Mail mail, String key) {
        if (mail.to().isEmpty()) {
            return;
        }
        Optional<String> fault =
                jobs.containsKey(mail) ? Optional.empty() : draft.firstError(alerts(mail, List.of(key)));
        if (fault.isEmpty()) {
            jobs.computeIfAbsent(mail, same -> new ArrayList<>()).add(key);
        } else {
            draft.summary()
                    .warn(
                            place,
                            "its output is mailed to nobody (%s); mend %s"
                                    .formatted(
                                            LikelySecrets.mask(fault.get()),
                                            mail.from().isEmpty() ? "MAILTO" : "MAILTO or MAILFROM"));
        }
    }

    void finish() {
        jobs.forEach((mail, keys) -> draft.append("\n" + alerts(mail, keys)));
        if (!jobs.isEmpty()) {
            draft.sayAtEnd("Output is mailed as under cron, once the server has an smtp block.");
        }
    }

    /**
     * Named after its first job, which makes the name unique among the outputs of several imports. The default rule is
     * off, or it would mail the failures of other people's jobs.
     */
    private static String alerts(Mail mail, List<String> keys) {
        return """
                alerts {
                channel %1$s {
                email %2$s%3$s
                default_rule off
                }
                rule %1$s {
                when %4$s
                job_key %5$s
                channels %1$s
                }
                }
                """.formatted(
                        quoted("mail:" + keys.get(0)),
                        quoted(mail.to()),
                        mail.from().isEmpty() ? "" : "\nfrom " + quoted(mail.from()),
                        mail.onlyFailures() ? "job_failed" : "job_output",
                        keys.stream().map(Syntax::value).collect(Collectors.joining(" ")));
    }
}
