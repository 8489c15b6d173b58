package dev.croniq.feature.turns;

import dev.croniq.plugin.model.Definitions;
import dev.croniq.plugin.model.Secrets;

/** What a participant defines besides the Croniqfile. None of its names may be the file's. */
public record Addition(Definitions definitions, Secrets secrets) {

    public static final Addition NONE = new Addition(Definitions.NONE, Secrets.NONE);

    public Addition and(Addition other) {
        return other.equals(NONE) ? this : new Addition(definitions.and(other.definitions), secrets.and(other.secrets));
    }
}
