package dev.croniq.lsp;

import dev.croniq.cli.shared.ExitCode;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;

/** The life cycle of a session with an editor. LSP4J calls it by reflection, so it is public. */
public final class CroniqServer implements LanguageServer {

    private final Documents documents;
    private final CompletableFuture<Integer> exit;
    private boolean shutDown;

    CroniqServer(Documents documents, CompletableFuture<Integer> exit) {
        this.documents = documents;
        this.exit = exit;
    }

    @Override
    public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
        ServerCapabilities offered = new ServerCapabilities();
        offered.setTextDocumentSync(TextDocumentSyncKind.Full);
        offered.setCompletionProvider(new CompletionOptions());
        offered.setHoverProvider(true);
        offered.setDocumentFormattingProvider(true);
        return CompletableFuture.completedFuture(new InitializeResult(offered, new ServerInfo("croniq")));
    }

    @Override
    public CompletableFuture<Object> shutdown() {
        shutDown = true;
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void exit() {
        exit.complete(shutDown ? ExitCode.OK : ExitCode.FAILED);
    }

    @Override
    public TextDocumentService getTextDocumentService() {
        return documents;
    }

    @Override
    public WorkspaceService getWorkspaceService() {
        return new Workspace();
    }

    /** Hears of changes outside the editor. */
    public final class Workspace implements WorkspaceService {
        @Override
        public void didChangeConfiguration(DidChangeConfigurationParams params) {}

        @Override
        public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
            documents.checkAll();
        }
    }
}
