package dev.croniq.cli.remote;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.Printable;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.Contexts;
import dev.croniq.plugin.cli.RestClient;
import dev.croniq.runner.net.Trust;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "logout", description = "Forget the current context, or --context, and revoke the token of its login.")
public final class LogoutCommand extends SessionCommand {

    @Option(names = "--force", description = "Forget it even if its server cannot revoke the token.")
    boolean force;

    @Override
    public Integer call() {
        Map<String, String> variables = session.environment();
        Contexts stored = Contexts.read(variables);
        String name = session.connection()
                .contextName(variables)
                .or(() -> Optional.ofNullable(stored.current()))
                .orElseThrow(() -> new SetupException("no context is current; name one with --context"));
        Contexts.Context context = stored.named(name);
        if (session.connection().urlFlag().isPresent()) {
            throw mistake("name the login with --context, not with --url");
        }
        Optional<String> problem = revoke(context, variables);
        if (problem.isPresent() && !force) {
            throw OperationException.unavailable(problem.get() + "; --force forgets it all the same");
        }
        Contexts.change(variables, all -> all.without(name));
        problem.ifPresent(text -> err().println("warning: " + text));
        out().println(Printable.line("Signed out of %s.%s"
                .formatted(context.url(), context.tokenId() == null ? " The key works until it is revoked." : "")));
        return ExitCode.OK;
    }

    /** @return why the token may still work */
    static Optional<String> revoke(Contexts.Context context, Map<String, String> variables) {
        if (context.tokenId() == null) {
            return Optional.empty();
        }
        try {
            new RestClient(context.url(), context.apiKey(), Trust.from(variables))
                    .send("DELETE", RestClient.path("/v1/users/me/tokens/%s", context.tokenId()), null);
            return Optional.empty();
        } catch (OperationException refusal) {
            return refusal.status() == 401
                    ? Optional.empty()
                    : Optional.of(Printable.line(
                            "the token %s was not revoked: %s".formatted(context.tokenId(), refusal.getMessage())));
        }
    }
}
