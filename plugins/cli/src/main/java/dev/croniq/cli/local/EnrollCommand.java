package dev.croniq.cli.local;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Printable;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.cli.Hosts;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.plugin.model.Routing;
import dev.croniq.plugin.operations.ApiClients;
import dev.croniq.plugin.operations.ApiKeys;
import dev.croniq.plugin.operations.Scope;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "enroll",
        description =
                "Make a key that gets only one host's jobs, and print a script that installs it there with a systemd unit.")
public final class EnrollCommand extends SessionCommand {
    private static final List<Scope> SCOPES = List.of(Scope.WORK_POLL, Scope.WORK_ACK, Scope.WORK_EVENTS);
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)https?://(localhost|127(\\.\\d+){3}|\\[::1])([:/].*)?");

    private static final String SCRIPT = """
            #!/bin/sh
            # Run this as root on %1$s, with croniq on its PATH. It holds that host's key.
            set -eu
            mkdir -p /etc/croniq
            rm -f /etc/croniq/runner.key
            (umask 077 && cat >/etc/croniq/runner.key) <<'END'
            %2$s
            END
            %4$scat >/etc/systemd/system/croniq-runner.service <<'END'
            [Unit]
            Description=Croniq shell runner
            Wants=network-online.target
            After=network-online.target remote-fs.target nss-user-lookup.target

            [Service]
            ExecStart=/usr/bin/env croniq runner
            Environment=CRONIQ_API_KEY_FILE=/etc/croniq/runner.key
            Environment=RUNNER_HOST=%1$s
            Environment=RUNNER_ID=%1$s
            %3$sEnvironment=RUNNER_DRAIN_TIMEOUT_SECS=45
            TimeoutStopSec=60
            Restart=on-failure
            RestartSec=5
            # As under cron, jobs and their daemons go on through a restart,
            # and a job that runs out of memory takes no other with it.
            KillMode=process
            # With cgroups of its own, the runner finds every process of a job that it must end.
            Delegate=yes
            OOMPolicy=continue
            IgnoreSIGPIPE=false

            [Install]
            WantedBy=multi-user.target
            END
            systemctl daemon-reload
            systemctl enable croniq-runner
            systemctl restart croniq-runner
            """;

    @Option(names = "--host", paramLabel = "NAME", description = "The host, as in 'migrate --host'. Default: this one.")
    @Nullable
    String host;

    @Option(
            names = "--jobs",
            paramLabel = "GLOB",
            split = ",",
            description = "Job keys that it may run besides NAME:*.")
    List<String> jobs = new ArrayList<>();

    @Option(names = "--capabilities", paramLabel = "A", split = ",", description = "What it offers besides host:NAME.")
    List<String> capabilities = new ArrayList<>();

    @Option(
            names = "--server-url",
            paramLabel = "URL",
            split = ",",
            description = "Where that host reaches the server. Default: as --url.")
    List<String> servers = new ArrayList<>();

    @Option(names = "--allow-insecure-http", description = "Let it send its key, and get secrets, without TLS.")
    boolean insecure;

    @Override
    public Integer call() {
        String name = Hosts.named(host, session.environment());
        RestClient client = session.client();
        List<String> urls = servers.isEmpty()
                ? List.of(client.url())
                : servers.stream().map(url -> new RestClient(url, null).url()).toList();
        String authorities = authorities();
        String settings =
                settings(urls) + (authorities.isEmpty() ? "" : "Environment=CRONIQ_CA_FILE=/etc/croniq/ca.pem\n");
        List<String> globs =
                Stream.concat(Stream.of(name + ":*"), jobs.stream()).toList();
        List<String> offered = Stream.concat(
                        Stream.of(Routing.SHELL_RUNNER, Hosts.CAPABILITY_PREFIX + name), capabilities.stream())
                .toList();
        String clientId = save(
                client, new ApiClients.Create(Hosts.CLIENT_PREFIX + name, SCOPES, globs, offered, List.of(name), null));
        String key = client.post("/v1/api-keys", new ApiKeys.Create(clientId))
                .path("raw_key")
                .asText();
        out().print(SCRIPT.formatted(name, key, settings, authorities));
        err().println(Printable.line(
                "The key gets the jobs %s, unless they are meant for another host or runner. --jobs allows more."
                        .formatted(String.join(", ", globs))));
        if (urls.stream().anyMatch(url -> LOOPBACK.matcher(url).matches())) {
            err().println("warning: the server's address works on this machine only; for another, give --server-url");
        }
        return ExitCode.OK;
    }

    /** The host will need the private authority that this command was given. Any key in that file stays here. */
    private String authorities() {
        StringBuilder pem = new StringBuilder();
        for (Certificate certificate : new Environment(session.environment()).addedAuthorities()) {
            try {
                pem.append("-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                        .formatted(
                                Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded())));
            } catch (CertificateEncodingException e) {
                throw new IllegalStateException("a certificate that was read can be written", e);
            }
        }
        return pem.isEmpty() ? "" : "cat >/etc/croniq/ca.pem <<'END'\n" + pem + "END\n";
    }

    private String settings(List<String> urls) {
        for (String url : urls) {
            if (!insecure
                    && url.matches("(?i)http:.*")
                    && !LOOPBACK.matcher(url).matches()) {
                throw mistake("%s has no TLS; use https, or give --allow-insecure-http".formatted(url));
            }
        }
        if (!capabilities.stream().allMatch(capability -> capability.matches("[\\w:./@+=-]+"))) {
            throw mistake("in a unit, a capability may hold only letters, digits and _ : . / @ + = -");
        }
        // In a unit, % starts a specifier.
        return "Environment=CRONIQ_SERVER_URL=" + String.join(",", urls).replace("%", "%%") + "\n"
                + (insecure ? "Environment=CRONIQ_ALLOW_INSECURE_HTTP=1\n" : "")
                + (capabilities.isEmpty()
                        ? ""
                        : "Environment=RUNNER_CAPABILITIES=" + String.join(",", capabilities) + "\n");
    }

    /** A host that is enrolled again keeps its client, since its runner's id belongs to that. */
    private String save(RestClient client, ApiClients.Create wanted) {
        for (JsonNode known : client.get("/v1/api-clients")) {
            if (known.path("name").asText().equals(wanted.name())) {
                String id = known.path("client_id").asText();
                client.send("PUT", RestClient.path("/v1/api-clients/%s", id), wanted);
                err().printf("%s was enrolled before; its older keys work until you revoke them.%n", wanted.name());
                return id;
            }
        }
        return client.post("/v1/api-clients", wanted).path("client_id").asText();
    }
}
