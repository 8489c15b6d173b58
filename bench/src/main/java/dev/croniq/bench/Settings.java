package dev.croniq.bench;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The key=value arguments. Remembers each value that was used, so a result states its configuration. */
final class Settings {
    private final Map<String, String> given = new HashMap<>();
    private final Map<String, String> used = new LinkedHashMap<>();

    Settings(List<String> pairs) {
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length != 2) throw new IllegalArgumentException("expected key=value, got " + pair);
            given.put(parts[0], parts[1]);
        }
    }

    String text(String key, String fallback) {
        String value = given.getOrDefault(key, fallback);
        used.put(key, value);
        return value;
    }

    int number(String key, int fallback) {
        return Integer.parseInt(text(key, String.valueOf(fallback)));
    }

    boolean tuned() {
        return !text("config", "tuned").equals("default");
    }

    void requireAllUsed() {
        for (String key : given.keySet()) {
            if (!used.containsKey(key)) {
                throw new IllegalArgumentException("unknown setting " + key + "; there are " + used.keySet());
            }
        }
    }

    Map<String, String> used() {
        return used;
    }
}
