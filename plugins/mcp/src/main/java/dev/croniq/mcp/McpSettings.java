package dev.croniq.mcp;

import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code mcp} block.
 *
 * @param allowedHosts in lower case, each with or without a port
 */
record McpSettings(boolean enabled, List<String> allowedHosts) {
    private static final McpSettings DEFAULT = new McpSettings(true, List.of("localhost", "127.0.0.1", "[::1]"));
    private static final Pattern HOST = Pattern.compile("([a-z0-9._-]+|\\[[0-9a-f:.]+])(:[0-9]{1,5})?");
    private static final DirectiveTable<McpSettings> DIRECTIVES = DirectiveTable.<McpSettings>of("mcp")
            .on("enabled", (settings, directive) -> new McpSettings(directive.flag(), settings.allowedHosts))
            .on("allowed_hosts", McpSettings::allowing);

    static McpSettings read(List<Directive> blocks, Problems problems) {
        return DIRECTIVES.read(
                blocks.stream().flatMap(block -> block.onlyBlock().stream()).toList(), DEFAULT, problems);
    }

    /** @param authority {@code host} or {@code host:port} */
    boolean allows(String authority) {
        Matcher parts = HOST.matcher(authority.toLowerCase(Locale.ROOT));
        return parts.matches() && (allowedHosts.contains(parts.group()) || allowedHosts.contains(parts.group(1)));
    }

    private McpSettings allowing(Directive directive) {
        List<String> hosts = new ArrayList<>(allowedHosts);
        for (Directive.Value value : directive.someValues()) {
            String host = value.text().toLowerCase(Locale.ROOT);
            if (!HOST.matcher(host).matches()) {
                throw value.error(
                        "'%s' is no host name".formatted(value.masked()),
                        "write each name in full, such as croniq.example.com, with no wildcard, scheme or comma");
            }
            hosts.add(host);
        }
        return new McpSettings(enabled, List.copyOf(hosts));
    }
}
