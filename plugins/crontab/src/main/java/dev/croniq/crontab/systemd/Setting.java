package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.NotCarried;
import org.jspecify.annotations.Nullable;

/** A line of a unit file, with those that continue it, and what the import has made of it. */
final class Setting {
    enum Fate {
        /** Also what a later line has replaced. */
        NO_EFFECT,
        CARRIED,
        LEFT_TO_UNIT,
        NOT_CARRIED
    }

    final String place;
    final int lines;
    final String section;
    final String key;
    final String value;
    private Fate fate = Fate.NO_EFFECT;
    private @Nullable String fault;

    /** @param key empty for a line that is no setting, whose text is then the value */
    Setting(String place, int lines, String section, String key, String value) {
        this.place = place;
        this.lines = lines;
        this.section = section;
        this.key = key;
        this.value = value;
    }

    Fate fate() {
        return fate;
    }

    /** Why it is not carried over, if the cause lies in this line. */
    @Nullable
    String fault() {
        return fault;
    }

    void become(Fate next) {
        fate = fault == null ? next : Fate.NOT_CARRIED;
    }

    void fail(String reason) {
        fault = reason;
        fate = Fate.NOT_CARRIED;
    }

    /** Carries it over, unless reading it throws {@link NotCarried}. */
    void carry(Runnable reading) {
        try {
            reading.run();
            become(Fate.CARRIED);
        } catch (NotCarried faulty) {
            fail(faulty.reason());
        }
    }

    String text() {
        return key.isEmpty() ? value : key + "=" + value;
    }
}
