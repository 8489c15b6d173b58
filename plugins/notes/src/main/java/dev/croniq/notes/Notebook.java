package dev.croniq.notes;

import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.model.AuditEvent;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Renames;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Notes.Note;
import dev.croniq.plugin.operations.Notes.NoteKind;
import dev.croniq.plugin.operations.Notes.SeenUntil;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds the notes in the scheduler's turn, so that a rename moves them in its own commit and the limits are exact. */
final class Notebook implements Participant {
    static final String NOTE = "note";
    static final String SEEN = "notes-seen";

    private static final int MOST_PER_JOB = 1000;
    private static final int MOST = 20_000;
    private static final int MOST_CHARACTERS = 8_000_000;

    private final Turn turn;
    private final NavigableMap<UUID, Note> notes = new ConcurrentSkipListMap<>(Ids.ORDER.reversed());
    private final Map<String, Integer> countByJob = new HashMap<>();
    private final Map<String, Instant> seenByUser = new HashMap<>();
    private int characters;
    private Instant lastStamp = Instant.EPOCH;

    Notebook(Turn turn, Saved saved) {
        this.turn = turn;
        saved.each(NOTE, Note.class, (id, note) -> hold(note));
        saved.each(SEEN, SeenUntil.class, (user, mark) -> seenByUser.put(user, mark.seenAt()));
    }

    /** Newest first. It is no copy, since they may be many, and any thread may read it. */
    Collection<Note> all() {
        return notes.values();
    }

    Note require(UUID id) {
        Note note = notes.get(id);
        if (note == null) {
            throw OperationException.notFound("note", id);
        }
        return note;
    }

    Note add(
            Caller author,
            String jobKey,
            @Nullable UUID executionId,
            NoteKind kind,
            String body,
            Function<Note, AuditEvent> audit) {
        if (executionId == null) {
            turn.scheduler().job(jobKey);
        }
        if (countByJob.getOrDefault(jobKey, 0) >= MOST_PER_JOB) {
            throw full("a job and its runs have at most %d notes".formatted(MOST_PER_JOB));
        }
        if (notes.size() >= MOST || characters + body.length() > MOST_CHARACTERS) {
            throw full("a server has at most %d notes, of %d characters in all".formatted(MOST, MOST_CHARACTERS));
        }
        Note note = new Note(turn.newId(), jobKey, executionId, kind, body, author.id(), author.name(), stamp());
        save(note);
        turn.audit(audit.apply(note));
        return note;
    }

    void remove(Note note, AuditEvent event) {
        release(note);
        notes.remove(note.id());
        turn.remove(NOTE, note.id().toString());
        turn.audit(event);
    }

    @Nullable
    Instant seenBy(String userId) {
        return seenByUser.get(userId);
    }

    Instant markSeen(String userId, Instant until) {
        Instant present = later(turn.now().truncatedTo(ChronoUnit.MILLIS), lastStamp);
        Instant mark = until.isAfter(present) ? present : until;
        lastStamp = later(lastStamp, mark);
        mark = seenByUser.merge(userId, mark, Notebook::later);
        turn.save(SEEN, userId, new SeenUntil(mark));
        return mark;
    }

    @Override
    public void rename(Renames renames) {
        List<Note> moving = notes.values().stream()
                .filter(note -> renames.moves(note.jobKey()))
                .toList();
        for (Note old : moving) {
            release(old);
            save(new Note(
                    old.id(),
                    renames.key(old.jobKey()),
                    old.executionId(),
                    old.kind(),
                    old.body(),
                    old.authorId(),
                    old.authorName(),
                    old.createdAt()));
        }
    }

    /** Later than every note and mark, so that it counts as unread, unless the clock has gone far back. */
    private Instant stamp() {
        Instant now = turn.now().truncatedTo(ChronoUnit.MILLIS);
        lastStamp = lastStamp.isAfter(now.plusSeconds(60)) ? now : later(now, lastStamp.plusMillis(1));
        return lastStamp;
    }

    private void save(Note note) {
        hold(note);
        turn.save(NOTE, note.id().toString(), note);
    }

    private void hold(Note note) {
        notes.put(note.id(), note);
        countByJob.merge(note.jobKey(), 1, Integer::sum);
        characters += note.body().length();
        lastStamp = later(lastStamp, note.createdAt());
    }

    private void release(Note note) {
        countByJob.computeIfPresent(note.jobKey(), (key, count) -> count == 1 ? null : count - 1);
        characters -= note.body().length();
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private static OperationException full(String limit) {
        return OperationException.conflict("too_many", limit + "; delete some first");
    }
}
