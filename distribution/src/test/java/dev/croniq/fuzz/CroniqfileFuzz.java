package dev.croniq.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.croniqfile.CroniqfileException;
import dev.croniq.croniqfile.CroniqfileLoader;
import dev.croniq.croniqfile.Formatter;
import dev.croniq.plugin.Json;
import dev.croniq.plugin.language.LanguageExtension;
import dev.croniq.plugin.model.Definitions;
import dev.croniq.runtime.plugins.Plugins;
import java.util.Map;

/** Any text compiles or is refused with its place. Formatting changes no meaning, and a second time nothing at all. */
public final class CroniqfileFuzz {
    private static final CroniqfileLoader LOADER =
            new CroniqfileLoader(Map.of(), Plugins.load(null).extensions(LanguageExtension.class));

    private CroniqfileFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = FuzzText.of(input, 30_000);
        Definitions meaning = compile(text);
        String formatted;
        try {
            formatted = Formatter.format(text);
        } catch (CroniqfileException refused) {
            assertThat(meaning).as("what compiles can be formatted").isNull();
            return;
        }
        assertThat(Formatter.format(formatted)).isEqualTo(formatted);
        assertThat(compile(formatted)).isEqualTo(meaning);
        if (meaning != null) {
            assertThat(Json.read(Json.write(meaning), Definitions.class)).isEqualTo(meaning);
        }
    }

    private static Definitions compile(String text) {
        try {
            return LOADER.loadUntrusted(text).definitions();
        } catch (CroniqfileException refused) {
            assertThat(refused.errors()).isNotEmpty();
            return null;
        }
    }
}
