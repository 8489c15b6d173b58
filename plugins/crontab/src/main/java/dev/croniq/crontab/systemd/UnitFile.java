package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.TextFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A unit file or a drop-in. A line that systemd would pass over with a complaint is a setting that has failed. */
record UnitFile(String name, List<Setting> settings, int lines, int headings, int comments, int blank) {
    /** @param type of the unit, such as {@code timer} */
    static UnitFile of(TextFile file, String type) {
        List<String> sections =
                List.of("Unit", type.substring(0, 1).toUpperCase(Locale.ROOT) + type.substring(1), "Install");
        List<String> texts = file.small("a unit file").lines();
        List<Setting> settings = new ArrayList<>();
        StringBuilder joined = new StringBuilder();
        String section = "";
        int first = 0;
        int parts = 0;
        int headings = 0;
        int comments = 0;
        int blank = 0;
        for (int number = 1; number <= texts.size() + 1; number++) {
            String text = number <= texts.size() ? texts.get(number - 1) : "";
            if (text.stripLeading().startsWith("#") || text.stripLeading().startsWith(";")) {
                comments++;
                continue;
            }
            first = parts == 0 ? number : first;
            parts += number <= texts.size() ? 1 : 0;
            if (isContinued(text)) {
                joined.append(text, 0, text.length() - 1).append(' ');
                continue;
            }
            String line = joined.append(text).toString().strip();
            if (line.isEmpty()) {
                blank += parts;
            } else if (line.startsWith("[") && line.endsWith("]")) {
                section = line.substring(1, line.length() - 1);
                headings += parts;
            } else {
                settings.add(setting(file.name() + ":" + first, parts, section, line, sections));
            }
            joined.setLength(0);
            parts = 0;
        }
        return new UnitFile(file.name(), settings, texts.size(), headings, comments, blank);
    }

    /** What became of each line. */
    String tally() {
        return "%s: %d carried over, %d left to the unit, %d without effect, %s, %s, %d blank, %d not carried over"
                .formatted(
                        Summary.count(lines, "line"),
                        count(Setting.Fate.CARRIED),
                        count(Setting.Fate.LEFT_TO_UNIT),
                        count(Setting.Fate.NO_EFFECT),
                        Summary.count(headings, "heading"),
                        Summary.count(comments, "comment"),
                        blank,
                        count(Setting.Fate.NOT_CARRIED));
    }

    private int count(Setting.Fate fate) {
        return settings.stream()
                .filter(setting -> setting.fate() == fate)
                .mapToInt(setting -> setting.lines)
                .sum();
    }

    private static boolean isContinued(String text) {
        int start = text.length();
        while (start > 0 && text.charAt(start - 1) == '\\') {
            start--;
        }
        return (text.length() - start) % 2 == 1;
    }

    private static Setting setting(String place, int lines, String section, String line, List<String> sections) {
        int equals = line.indexOf('=');
        String key = equals < 0 ? "" : line.substring(0, equals).strip();
        boolean named = key.matches("[\\w-]{1,100}+");
        Setting setting = named
                ? new Setting(
                        place, lines, section, key, line.substring(equals + 1).strip())
                : new Setting(place, lines, section, "", line);
        if (TextFile.isGarbled(line)) {
            setting.fail(TextFile.NOT_UTF8);
        } else if (!named) {
            setting.fail(
                    line.startsWith("[")
                            ? "a section's heading stands alone on its line, as in [Unit]"
                            : "this is not Name=value in plain ASCII; a line that is continued ends in a backslash, with"
                                    + " no space after it");
        } else if (!sections.contains(section) && !section.startsWith("X-")) {
            setting.fail("systemd reads it only under [%s], written just so".formatted(String.join("], [", sections)));
        }
        return setting;
    }
}
