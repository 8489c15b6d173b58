package dev.croniq.notes;

import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Executions.ExecutionView;
import dev.croniq.plugin.operations.Notes.Note;
import dev.croniq.plugin.operations.Notes.NoteThread;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The threads that one reader may see, each as its notes. Both come newest first. */
record Inbox(Caller reader, @Nullable Instant seenAt, List<List<Note>> threads) {
    private static final int NOTES_SHOWN = 10;

    static Inbox of(Collection<Note> all, Caller reader, @Nullable Instant seenAt) {
        Map<Object, List<Note>> threads = new LinkedHashMap<>();
        for (Note note : all) {
            if (reader.mayUse(note.jobKey())) {
                Object subject = Objects.<Object>requireNonNullElse(note.executionId(), note.jobKey());
                threads.computeIfAbsent(subject, first -> new ArrayList<>()).add(note);
            }
        }
        return new Inbox(reader, seenAt, List.copyOf(threads.values()));
    }

    boolean isMine(List<Note> thread) {
        return thread.stream().anyMatch(this::isOwn);
    }

    boolean isUnread(List<Note> thread) {
        return thread.stream()
                .anyMatch(note ->
                        !isOwn(note) && (seenAt == null || note.createdAt().isAfter(seenAt)));
    }

    @Nullable
    Instant latest() {
        return threads.stream()
                .flatMap(List::stream)
                .map(Note::createdAt)
                .max(Comparator.naturalOrder())
                .orElse(null);
    }

    NoteThread view(List<Note> thread, @Nullable ExecutionView run) {
        Note newest = thread.get(0);
        return new NoteThread(
                newest.jobKey(),
                newest.executionId(),
                run,
                thread.size(),
                thread.stream().limit(NOTES_SHOWN).toList(),
                isMine(thread),
                isUnread(thread));
    }

    private boolean isOwn(Note note) {
        return note.authorId().equals(reader.id());
    }
}
