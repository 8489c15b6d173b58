package dev.croniq.lsp;

import static java.util.Objects.requireNonNull;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.cli.shared.SessionCommand;
import dev.croniq.croniqfile.CroniqfileLoader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "lsp", description = "Serve the Language Server Protocol on stdin and stdout, for an editor.")
public final class LspCommand extends SessionCommand {

    /** Editors add it by habit. */
    @Option(names = "--stdio", hidden = true)
    boolean stdio;

    @Option(names = "--grammar", description = "Print the TextMate grammar instead.")
    boolean grammar;

    @Override
    public Integer call() throws IOException {
        if (grammar) {
            try (InputStream in = requireNonNull(LspCommand.class.getResourceAsStream("croniqfile.tmLanguage.json"))) {
                out().print(new String(in.readAllBytes(), StandardCharsets.UTF_8));
            }
            return ExitCode.OK;
        }
        CompletableFuture<Integer> exit = new CompletableFuture<>();
        // An editor may open a stranger's checkout, so no placeholder reads this machine.
        Documents documents = new Documents(session.loader().with(CroniqfileLoader.Outside.UNREAD));
        Launcher<LanguageClient> launcher =
                LSPLauncher.createServerLauncher(new CroniqServer(documents, exit), System.in, System.out);
        documents.connect(launcher.getRemoteProxy());
        java.util.concurrent.Future<Void> listening = launcher.startListening();
        var unused = CompletableFuture.runAsync(() -> {
            try {
                listening.get();
            } catch (InterruptedException | ExecutionException e) {
                err().println("error: " + e.getMessage());
            } finally {
                exit.complete(ExitCode.FAILED);
            }
        });
        return exit.join();
    }
}
