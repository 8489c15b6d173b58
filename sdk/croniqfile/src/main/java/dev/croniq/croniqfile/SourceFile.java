package dev.croniq.croniqfile;

import dev.croniq.plugin.language.Position;
import java.util.Map;
import java.util.Set;

/**
 * A compiled source. The calendars, earlier jobs and channels that it names and does not define are left unchecked.
 *
 * @param places where each block stands, by its head, such as {@code job a:b} or {@code rule late}
 * @param plain by the name of their placeholder, the values of settings that are no secret
 * @param secret likewise, those of commands and channels
 * @param incomplete the heads of the jobs and channels that hold a stand-in
 */
public record SourceFile(
        Croniqfile file,
        Map<String, Position> places,
        Map<String, String> plain,
        Map<String, String> secret,
        Set<String> incomplete) {

    @Override
    public String toString() {
        return file.toString();
    }
}
