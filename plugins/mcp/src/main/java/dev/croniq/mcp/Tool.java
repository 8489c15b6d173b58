package dev.croniq.mcp;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Call;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Declaration;
import dev.croniq.plugin.operations.Operation;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Scope;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One operation, offered to a model. Its schemas, scope and effect follow from the operation's declaration, and are
 * adjusted only while {@link Tools} builds its table.
 */
final class Tool {
    private static final int LONGEST_ERROR = 2000;

    enum Effect {
        READS,
        /** Takes nothing away. */
        ADDS,
        /** Overwrites, deletes or stops something. */
        DESTROYS,
        /** Starts a job, which may do anything anywhere. */
        RUNS
    }

    private final String name;
    private final String description;
    private final Set<Scope> scopes = new HashSet<>();
    private Effect effect;
    private Arguments arguments;
    private JavaType answer;
    private Operation<Object, Object> operation;

    /** @param declared such as {@code Jobs.get} */
    Tool(String name, String description, Operations operations, String declared) {
        Declaration declaration = operations.declarations().stream()
                .filter(one -> one.name().equals(declared) && !Scope.ADMIN.equals(one.scope()))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(declared + " is unknown, or only for admins"));
        this.name = name;
        this.description = description;
        Optional.ofNullable(declaration.scope()).ifPresent(scopes::add);
        effect = effectOf(declaration);
        arguments = Arguments.of(declaration);
        answer = declaration.answer();
        operation = (caller, request) -> operations.call(new Call(declaration, caller, request));
    }

    private static Effect effectOf(Declaration operation) {
        if (operation.isQuery()) {
            return Effect.READS;
        }
        if (Scope.JOBS_TRIGGER.equals(operation.scope())) {
            return Effect.RUNS;
        }
        return operation.api().creates() ? Effect.ADDS : Effect.DESTROYS;
    }

    Tool that(Effect truer) {
        effect = truer;
        return this;
    }

    void alsoWith(Scope scope) {
        scopes.add(scope);
    }

    void fix(String flag) {
        arguments.fix(flag);
    }

    void rename(String field, String argument) {
        arguments.rename(field, argument);
    }

    void range(String argument, int least, int usual, int most) {
        arguments.range(argument, least, usual, most);
    }

    /** Shows only those members of a list's items that this record has too. */
    Tool itemsAs(Class<?> item) {
        Operation<Object, Object> whole = operation;
        answer = Json.MAPPER.getTypeFactory().constructCollectionType(List.class, item);
        operation = (caller, request) -> whole.call(caller, request).map(all -> Json.MAPPER.convertValue(all, answer));
        return this;
    }

    /** For a tool that does more than call its operation. */
    <Q, R> Tool through(Class<Q> request, Class<R> result, Operation<Q, R> own) {
        arguments = new Arguments(request);
        answer = Json.MAPPER.constructType(result);
        operation = (caller, given) -> own.call(caller, request.cast(given)).map(Object.class::cast);
        return this;
    }

    /** For a list that the tool narrows down itself. */
    <Q, R> void filtered(Class<Q> filter, Operation<Q, List<R>> own) {
        arguments = new Arguments(filter);
        arguments.addPages();
        operation = (caller, given) -> own.call(caller, filter.cast(given)).map(Object.class::cast);
    }

    Set<Scope> scopes() {
        return scopes;
    }

    String name() {
        return name;
    }

    Effect effect() {
        return effect;
    }

    /** As {@code tools/list} shows it, in every version of the protocol. */
    ObjectNode definition() {
        ObjectNode definition = Json.MAPPER.createObjectNode().put("name", name).put("description", description);
        definition.set("inputSchema", arguments.schema());
        definition.set("outputSchema", Results.schema(answer));
        definition
                .putObject("annotations")
                .put("readOnlyHint", effect == Effect.READS)
                .put("destructiveHint", effect == Effect.DESTROYS || effect == Effect.RUNS)
                .put("openWorldHint", effect == Effect.RUNS);
        return definition;
    }

    /** Gives the result of {@code tools/call}. A refusal is a result too, so that the model reads it. */
    Future<ObjectNode> call(Grant grant, Map<String, Object> given) {
        return Future.succeededFuture()
                .compose(start -> {
                    Caller caller = grant.callerOf(this);
                    ObjectNode checked = arguments.check(given);
                    int offset = checked.path(Arguments.OFFSET).asInt();
                    return operation.call(caller, arguments.bind(checked)).map(done -> Results.from(offset, done));
                })
                .map(Results::of)
                .map(result -> text(Json.write(result), false).<ObjectNode>set("structuredContent", result))
                .otherwise(failure -> text(advice(OperationException.from(failure)), true));
    }

    private String advice(OperationException refusal) {
        String next = switch (refusal.status()) {
            case 400, 422 -> "Correct the arguments and call again.";
            case 401, 403 -> "Trying again will not help; tell the user.";
            case 404 -> "The list tools show what exists.";
            case 429 -> "Wait before you call again.";
            case 503 ->
                effect == Effect.READS
                        ? "Call again in a moment."
                        : "Check whether it took effect before you call again.";
            default -> "";
        };
        return "%s: %s\n%s"
                .formatted(refusal.code(), Texts.cut(arguments.reword(refusal), LONGEST_ERROR), next)
                .strip();
    }

    private static ObjectNode text(String text, boolean error) {
        ObjectNode result = Json.MAPPER.createObjectNode().put("isError", error);
        result.putArray("content").addObject().put("type", "text").put("text", text);
        return result;
    }
}
