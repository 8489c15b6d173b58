package dev.croniq.crontab.systemd;

/** Says that a setting is right, but that only systemd can carry it out. */
final class NeedsUnit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** @param what the part of the setting, such as "the prefix @" */
    NeedsUnit(String what) {
        super(what, null, false, false);
    }
}
