package dev.croniq.lsp;

import static java.util.Objects.requireNonNull;

import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Cursor;
import dev.croniq.croniqfile.Formatter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DiagnosticSeverity;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.jspecify.annotations.Nullable;

/** The texts that an editor has open. LSP4J calls it from one thread, in the order of the messages. */
public final class Documents implements TextDocumentService {

    private static final Pattern REST_OF_STRING = Pattern.compile("[^\"\\r\\n]*+\"");
    private static final Pattern WORD = Pattern.compile("[^\\s;{}]*");
    private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

    private final CroniqfileLoader loader;
    private final Map<String, String> texts = new LinkedHashMap<>();
    private final Map<String, Project> projects = new HashMap<>();
    private Set<String> published = Set.of();
    private @Nullable LanguageClient client;

    Documents(CroniqfileLoader loader) {
        this.loader = loader;
    }

    void connect(LanguageClient editor) {
        client = editor;
    }

    @Override
    public void didOpen(DidOpenTextDocumentParams params) {
        texts.put(params.getTextDocument().getUri(), params.getTextDocument().getText());
        checkAll();
    }

    @Override
    public void didChange(DidChangeTextDocumentParams params) {
        params.getContentChanges()
                .forEach(whole -> texts.put(params.getTextDocument().getUri(), whole.getText()));
        checkAll();
    }

    @Override
    public void didClose(DidCloseTextDocumentParams params) {
        texts.remove(params.getTextDocument().getUri());
        checkAll();
    }

    @Override
    public void didSave(DidSaveTextDocumentParams params) {
        checkAll();
    }

    /** A change in one file may mend or break another. */
    void checkAll() {
        Map<String, String> unsaved = new HashMap<>();
        Map<String, String> uris = new HashMap<>();
        Map<String, Set<Diagnostic>> found = new LinkedHashMap<>();
        texts.forEach((uri, text) -> {
            unsaved.put(pathOf(uri).toString(), text);
            uris.put(pathOf(uri).toString(), uri);
            found.put(uri, new LinkedHashSet<>());
        });
        Map<Path, Project> byRoot = new HashMap<>();
        projects.clear();
        for (String uri : texts.keySet()) {
            Path root = Project.rootOf(loader, pathOf(uri), unsaved);
            projects.put(uri, byRoot.computeIfAbsent(root, first -> Project.load(loader, root, unsaved)));
        }
        byRoot.values().stream()
                .flatMap(project -> project.diagnostics().stream())
                .forEach(one -> {
                    String uri = uris.getOrDefault(
                            one.file(), Path.of(one.file()).toUri().toString());
                    found.computeIfAbsent(uri, first -> new LinkedHashSet<>()).add(marker(one));
                });
        Set<String> cleared = new HashSet<>(published);
        published = Set.copyOf(found.keySet());
        cleared.forEach(uri -> found.putIfAbsent(uri, Set.of()));
        found.forEach((uri, markers) ->
                requireNonNull(client).publishDiagnostics(new PublishDiagnosticsParams(uri, List.copyOf(markers))));
    }

    @Override
    public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(CompletionParams params) {
        String text = textOf(params);
        List<CompletionItem> items = new ArrayList<>();
        for (Cursor.Choice choice : Cursor.after(text.substring(0, offset(text, params.getPosition())))
                .map(Cursor::choices)
                .orElse(List.of())) {
            CompletionItem item = new CompletionItem(choice.word());
            item.setKind(CompletionItemKind.Keyword);
            item.setDocumentation(choice.help());
            items.add(item);
        }
        return CompletableFuture.completedFuture(Either.forLeft(items));
    }

    /** A setting's name gives its description, and any other place in a job its next fires. */
    @Override
    public CompletableFuture<@Nullable Hover> hover(HoverParams params) {
        String text = textOf(params);
        Matcher rest = WORD.matcher(text).region(offset(text, params.getPosition()), text.length());
        String through = text.substring(0, rest.lookingAt() ? rest.end() : text.length()) + " ";
        Project project = projects.get(params.getTextDocument().getUri());
        Matcher string = REST_OF_STRING.matcher(text).region(through.length() - 1, text.length());
        String answer = Cursor.after(through)
                // Within a string, it takes the string's end to tell where one is.
                .or(() -> string.lookingAt() ? Cursor.after(text.substring(0, string.end()) + " ") : Optional.empty())
                .map(cursor -> {
                    String help = cursor.words().size() == 1
                            ? cursor.help(cursor.words().get(0))
                            : "";
                    return help.isEmpty() && project != null
                            ? cursor.job()
                                    .map(key -> project.fires(key, Instant.now()))
                                    .orElse("")
                            : help;
                })
                .orElse("");
        return CompletableFuture.completedFuture(
                answer.isEmpty() ? null : new Hover(new MarkupContent(MarkupKind.PLAINTEXT, answer)));
    }

    @Override
    public CompletableFuture<List<? extends TextEdit>> formatting(DocumentFormattingParams params) {
        String text = texts.getOrDefault(params.getTextDocument().getUri(), "");
        try {
            String formatted = Formatter.format(text).replace("\n", text.contains("\r\n") ? "\r\n" : "\n");
            String[] lines = LINE_END.split(text, -1);
            Range all = new Range(new Position(0, 0), new Position(lines.length - 1, lines[lines.length - 1].length()));
            return CompletableFuture.completedFuture(
                    formatted.equals(text) ? List.of() : List.of(new TextEdit(all, formatted)));
        } catch (CroniqfileException shownAlready) {
            return CompletableFuture.completedFuture(List.of());
        }
    }

    private String textOf(TextDocumentPositionParams params) {
        return texts.getOrDefault(params.getTextDocument().getUri(), "");
    }

    /** A text that was never saved counts as a file of the working folder. */
    private static Path pathOf(String uri) {
        try {
            return Path.of(URI.create(uri)).normalize();
        } catch (IllegalArgumentException | java.nio.file.FileSystemNotFoundException noFile) {
            return Path.of(uri.replaceAll("\\W", "_")).toAbsolutePath();
        }
    }

    private static int offset(String text, Position position) {
        Matcher end = LINE_END.matcher(text);
        int start = 0;
        for (int line = 0; line < position.getLine(); line++) {
            start = end.find(start) ? end.end() : text.length();
        }
        return start + Math.min(position.getCharacter(), (end.find(start) ? end.start() : text.length()) - start);
    }

    private static Diagnostic marker(dev.croniq.croniqfile.Diagnostic one) {
        int line = Math.max(0, one.line() - 1);
        int column = Math.max(0, one.column() - 1);
        Matcher word = WORD.matcher(
                one.sourceLine().substring(Math.min(column, one.sourceLine().length())));
        int length = Math.max(1, word.lookingAt() ? word.end() : 0);
        boolean error = one.severity() == dev.croniq.croniqfile.Diagnostic.Severity.ERROR;
        return new Diagnostic(
                new Range(new Position(line, column), new Position(line, column + length)),
                one.message() + (one.suggestion() == null ? "" : "; " + one.suggestion()),
                error
                        ? DiagnosticSeverity.Error
                        : one.isPassedOver() ? DiagnosticSeverity.Hint : DiagnosticSeverity.Warning,
                "croniq");
    }
}
