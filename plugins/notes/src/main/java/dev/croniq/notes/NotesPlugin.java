package dev.croniq.notes;

import dev.croniq.feature.Feature;
import dev.croniq.feature.Host;
import dev.croniq.feature.turns.Participant;
import dev.croniq.feature.turns.Turn;
import dev.croniq.plugin.operations.Notes;
import java.util.Set;
import org.pf4j.Extension;

@Extension
public final class NotesPlugin implements Feature, Participant.Factory {

    @Override
    public Set<String> documentKinds() {
        return Set.of(Notebook.NOTE, Notebook.SEEN);
    }

    @Override
    public Participant create(Turn turn, Participant.Saved saved) {
        return new Notebook(turn, saved);
    }

    @Override
    public void install(Host host) {
        host.add(Notes.class, new NoteOperations(host));
    }
}
