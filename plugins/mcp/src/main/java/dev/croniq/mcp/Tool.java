package dev.croniq.mcp;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.Texts;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;

/** One operation, offered to a model. It is adjusted only while {@link Tools} builds its table. */
final class Tool<Q> {
    private static final String OFFSET = "offset";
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

    /** A result has to be an object. */
    record Items<T>(List<T> items) {}

    record Deleted(boolean deleted) {}

    private final String name;
    private final Effect effect;
    private final Arguments<Q> arguments;
    private final JavaType response;
    private final Operation<Q, ?> operation;
    private String description = "";

    private Tool(String name, Effect effect, Class<Q> request, JavaType response, Operation<Q, ?> operation) {
        this.name = name;
        this.effect = effect;
        this.arguments = new Arguments<>(request);
        this.response = response;
        this.operation = operation;
    }

    static <Q, R> Tool<Q> tool(
            String name, Effect effect, Class<Q> request, Class<R> response, Operation<Q, R> operation) {
        return new Tool<>(name, effect, request, Json.MAPPER.constructType(response), operation);
    }

    static <Q, R> Tool<Q> list(String name, Class<Q> request, Class<R> item, Operation<Q, List<R>> operation) {
        JavaType items = Json.MAPPER.getTypeFactory().constructParametricType(Items.class, item);
        Operation<Q, Items<R>> wrapped =
                (caller, given) -> operation.call(caller, given).map(Items::new);
        return new Tool<>(name, Effect.READS, request, items, wrapped);
    }

    static <Q> Tool<Q> delete(String name, Class<Q> request, Operation<Q, Void> operation) {
        return tool(
                name,
                Effect.DESTROYS,
                request,
                Deleted.class,
                (caller, given) -> operation.call(caller, given).map(new Deleted(true)));
    }

    Tool<Q> about(String text) {
        description = text;
        return this;
    }

    Tool<Q> idAs(String argument) {
        return rename("id", argument);
    }

    Tool<Q> rename(String field, String argument) {
        arguments.rename(field, argument);
        return this;
    }

    Tool<Q> without(String field) {
        arguments.omit(field);
        return this;
    }

    Tool<Q> range(String argument, int least, int usual, int most) {
        arguments.range(argument, least, usual, most);
        return this;
    }

    /** For a list whose operation gives everything at once. */
    Tool<Q> paged() {
        return range(OFFSET, 0, 0, Integer.MAX_VALUE);
    }

    String name() {
        return name;
    }

    Effect effect() {
        return effect;
    }

    /** As {@code tools/list} shows it, in every version of the protocol. */
    ObjectNode definition() {
        ObjectNode output = Schemas.output(response);
        output.withObjectProperty("properties").set(Results.TRUNCATED, Schemas.typed("string"));
        ObjectNode definition = Json.MAPPER.createObjectNode().put("name", name).put("description", description);
        definition.set("inputSchema", arguments.schema());
        definition.set("outputSchema", output);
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
                    int offset = checked.path(OFFSET).asInt();
                    return operation.call(caller, arguments.bind(checked)).map(answer -> from(offset, answer));
                })
                .map(Results::of)
                .map(result -> text(Json.write(result), false).<ObjectNode>set("structuredContent", result))
                .otherwise(failure -> text(advice(OperationException.from(failure)), true));
    }

    private static Object from(int offset, Object answer) {
        return answer instanceof Items<?> all
                ? new Items<>(all.items().stream().skip(offset).toList())
                : answer;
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
