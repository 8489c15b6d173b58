package dev.croniq.crontab.systemd;

import dev.croniq.crontab.draft.NotCarried;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A unit's file and its drop-ins, in the order in which systemd reads them. */
record Unit(UnitName name, List<UnitFile> files) {
    /** Those that are sound so far, without the sections and names that systemd leaves to others. */
    List<Setting> in(String section) {
        return all().stream()
                .filter(setting -> setting.section.equals(section) && setting.fault() == null)
                .filter(setting -> !setting.key.startsWith("X-"))
                .toList();
    }

    List<Setting> all() {
        return files.stream().flatMap(file -> file.settings().stream()).toList();
    }

    /** The settings of one list, which an empty value clears. */
    List<Setting> list(String section, Predicate<String> keys) {
        List<Setting> list = new ArrayList<>();
        for (Setting setting : in(section)) {
            if (keys.test(setting.key)) {
                if (setting.value.isEmpty()) {
                    list.clear();
                } else {
                    list.add(setting);
                }
            }
        }
        return list;
    }

    /** The last of these, unless that is empty. */
    Optional<Setting> last(String section, String... keys) {
        return list(section, List.of(keys)::contains).stream().reduce((earlier, later) -> later);
    }

    String text(String section, String key) {
        return last(section, key).map(setting -> setting.value).orElse("");
    }

    boolean isOn(String section, String key) {
        return text(section, key).matches("(?i)1|y|yes|t|true|on");
    }

    /** The description, for which a specifier that only the host knows may stay as it is. */
    String description() {
        String text = text("Unit", "Description");
        try {
            return Values.withSpecifiers(text, name);
        } catch (NeedsUnit | NotCarried unknown) {
            return text;
        }
    }

    /** systemd passes over a name in another letter case, which its author cannot have meant. */
    void failMiswritten(String section, Collection<String> keys) {
        for (Setting setting : in(section)) {
            keys.stream()
                    .filter(key -> key.equalsIgnoreCase(setting.key) && !key.equals(setting.key))
                    .forEach(key -> setting.fail("systemd ignores this name; write %s=".formatted(key)));
        }
    }
}
