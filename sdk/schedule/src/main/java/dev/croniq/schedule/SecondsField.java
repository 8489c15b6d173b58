package dev.croniq.schedule;

/** Whether a program's cron expressions may, or must, begin with a field for the second. */
public enum SecondsField {
    OPTIONAL,
    REQUIRED,
    FORBIDDEN;

    /**
     * Words, durations and descriptors have no fields, and pass.
     *
     * @throws ScheduleException if a cron expression breaks this rule
     */
    public void check(String expression) {
        Source source = Source.of(expression);
        if (source.form() != Source.Form.CRON || source.words().get(0).startsWith("@")) {
            return;
        }
        boolean hasSeconds = CronText.of(source.words()).fields().size() > 5;
        if (this == REQUIRED && !hasSeconds) {
            throw ScheduleException.schedule(Vocabulary.quote(expression) + " has no seconds field, which this"
                    + " scheduler requires; write '0 " + String.join(" ", source.words()) + "'");
        }
        if (this == FORBIDDEN && hasSeconds) {
            throw ScheduleException.schedule(Vocabulary.quote(expression) + " has a seconds field, which this"
                    + " scheduler forbids; write five fields: minute hour day month weekday");
        }
    }
}
