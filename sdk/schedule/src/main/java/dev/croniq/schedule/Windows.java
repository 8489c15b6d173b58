package dev.croniq.schedule;

/** A job's daily window, such as {@code 22:00..04:00}. */
public final class Windows {
    private Windows() {}

    /** @throws ScheduleException if the text is no window, or one that is never open */
    public static void check(String text) {
        parse(text);
    }

    static Window parse(String text) {
        Window window = Window.read(text);
        if (window == null) {
            throw ScheduleException.window(Window.unreadable(text));
        }
        if (window.start() == window.end()) {
            throw ScheduleException.window("the window " + window.text()
                    + " ends where it starts, so it is never open; to allow the whole day, leave it out");
        }
        return window;
    }
}
