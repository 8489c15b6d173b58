package dev.croniq.feature.tasks;

import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.DeadLetter;
import dev.croniq.plugin.model.Execution;
import dev.croniq.plugin.store.History;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * Dead letters of tasks. A replay must not undo what the application has done with the task since.
 *
 * @param overtaken the letters whose task has a newer run that has ended, as by a cancel
 */
public record TaskLetters(List<String> taskIds, Set<UUID> overtaken) {
    public static Future<TaskLetters> among(Collection<DeadLetter> letters, History history) {
        List<Execution> tasks = letters.stream()
                .map(DeadLetter::execution)
                .filter(dead -> dead.taskId() != null)
                .toList();
        return Future.all(tasks.stream().map(dead -> ifOvertaken(dead, history)).toList())
                .map(all -> new TaskLetters(
                        tasks.stream().map(Execution::taskId).toList(),
                        all.<Optional<UUID>>list().stream()
                                .flatMap(Optional::stream)
                                .collect(Collectors.toSet())));
    }

    public void requireNewest(Execution dead, TaskTable tasks, boolean force) {
        String id = dead.taskId();
        if (id != null && tasks.find(dead.jobKey(), id).isPresent()) {
            throw OperationException.conflict(
                    "task_replaced", "the task '%s' has a newer run, which waits or runs".formatted(id));
        }
        if (!force && overtaken.contains(dead.id())) {
            throw OperationException.conflict(
                    "task_replaced",
                    "the task '%s' was put, moved or cancelled since; force the replay to run it anyway".formatted(id));
        }
    }

    private static Future<Optional<UUID>> ifOvertaken(Execution dead, History history) {
        return history.endedTask(dead.jobKey(), Objects.requireNonNull(dead.taskId()))
                .map(newest -> newest.filter(run -> !run.id().equals(dead.id())).map(run -> dead.id()));
    }
}
