package dev.croniq.croniqfile;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The blocks that configure the server. */
final class SettingsDirectives {
    private static final Pattern ADDRESS = Pattern.compile("(\\[[\\p{XDigit}:.]++]|[\\w.-]*+):(\\d{1,5})");
    private static final Pattern WEB_URL = Pattern.compile("https?://[^\\s/?#]++\\S*+");
    private static final Pattern URL_PATH = Pattern.compile("/[\\w./-]*+");
    private static final String DEFAULT_METRICS_ADDRESS = ":9900";

    static final DirectiveTable<Settings> SERVER = DirectiveTable.<Settings>of("server")
            .on("listen", (settings, d) -> settings.withListen(address(d)))
            .on("data_dir", (settings, d) -> settings.withDataDir(d.text()))
            .on("db", (settings, d) -> settings.withDb(d.text()))
            .on("app_url", (settings, d) -> settings.withAppUrl(shaped(d, WEB_URL, "https://cron.example.com")))
            .on("execution_retention", (settings, d) -> settings.withExecutionRetention(d.durationOrNone()))
            .on("log_retention", (settings, d) -> settings.withLogRetention(d.durationOrNone()))
            .on("log_total_size", (settings, d) -> settings.withLogTotalSize(sizeOrNone(d)));

    static final DirectiveTable<Settings> PULL_API = DirectiveTable.<Settings>of("pull_api")
            .on("lease_ttl", (settings, d) -> settings.withLeaseTtl(Values.positiveDuration(d)))
            .on("trigger_dedup_window", (settings, d) -> settings.withTriggerDedupWindow(d.durationOrNone()))
            .on(
                    "runner_identity_binding",
                    (settings, d) -> settings.withRunnerIdentityBinding(
                            d.oneOf("strict", "off").equals("strict")))
            .on("listen", obsolete("runners use the address of server { listen }"))
            .on("auth", obsolete("runners use API keys, and CRONIQ_JWT_SECRET sets the signing secret"));

    private static final DirectiveTable<Settings> LOG = DirectiveTable.<Settings>of("log")
            .on(
                    "level",
                    (settings, d) -> settings.withLogLevel(d.oneOf("trace", "debug", "info", "warn", "error", "off")))
            .on("format", (settings, d) -> settings.withLogFormat(d.oneOf("text", "json")))
            .on("output", (settings, d) -> settings.withLogOutput(d.oneOf("stderr", "stdout")));

    private static final DirectiveTable<Settings> METRICS = DirectiveTable.<Settings>of("metrics")
            .on("listen", (settings, d) -> settings.withMetricsListen(address(d)))
            .on("path", (settings, d) -> settings.withMetricsPath(shaped(d, URL_PATH, "/metrics")));

    static final DirectiveTable<Settings> OBSERVABILITY = DirectiveTable.<Settings>of("observability")
            .on("log", (settings, d, problems) -> LOG.read(d.onlyBlock(), settings, problems))
            .on("metrics", (settings, d, problems) -> {
                String listen = requireNonNullElse(settings.metricsListen(), DEFAULT_METRICS_ADDRESS);
                return METRICS.read(d.onlyBlock(), settings.withMetricsListen(listen), problems);
            });

    static final DirectiveTable<Settings> POLICY = DirectiveTable.<Settings>of("policy")
            .on("dsl_adopt_on_mutate", only(false, "change the jobs of a Croniqfile in the file"))
            .on("strict_calendars", only(true, "a job never runs without its calendar; remove this line"));

    private SettingsDirectives() {}

    private static String sizeOrNone(Directive directive) {
        return String.join(" ", directive.texts()).matches("(?i)none|off|0") ? "none" : Values.size(directive);
    }

    private static String address(Directive directive) {
        Matcher address = ADDRESS.matcher(directive.text());
        if (!address.matches() || Integer.parseInt(address.group(2)) > 65_535) {
            throw directive
                    .value()
                    .error("'%s' is not an address".formatted(directive.text()), "write :4000 or 127.0.0.1:4000");
        }
        return directive.text();
    }

    private static String shaped(Directive directive, Pattern shape, String example) {
        if (!shape.matcher(directive.text()).matches()) {
            throw directive
                    .value()
                    .error(
                            "'%s' is not a valid %s".formatted(directive.text(), directive.keyword()),
                            "write it like " + example);
        }
        return directive.text();
    }

    /** For what older files hold, and what had no effect there either. */
    private static DirectiveTable.Reader<Settings> obsolete(String reason) {
        return (settings, directive, problems) -> {
            problems.warning(
                    directive.position(), "pull_api { %s } has no effect".formatted(directive.keyword()), reason);
            return settings;
        };
    }

    private static BiFunction<Settings, Directive, Settings> only(boolean supported, String advice) {
        return (settings, directive) -> {
            if (directive.flag() != supported) {
                throw directive.error("'%s %s' is not supported".formatted(directive.keyword(), !supported), advice);
            }
            return settings;
        };
    }
}
