package dev.croniq.crontab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.fuzz.FuzzText;
import dev.croniq.launcher.Launch;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.Croniqfiles;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.ZoneId;
import java.util.Map;

/** Any crontab is refused as a whole, or becomes a valid Croniqfile. */
public final class CrontabFuzz {
    private static final Croniqfiles LANGUAGE = new Launch(Map.of()).croniqfiles();
    private static final Target TARGET = new Target("web1", "app", ZoneId.of("Europe/Vienna"), false);

    private CrontabFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Summary summary = new Summary();
        Migration migration = new Migration(LANGUAGE, TARGET, new Migration.Flags(null, null, false), summary);
        try {
            Input.read("-", new ByteArrayInputStream(FuzzText.of(input, 9_000).getBytes(UTF_8)), summary)
                    .forEach(migration::add);
        } catch (SetupException refused) {
            return;
        }
        assertThat(LANGUAGE.validate(migration.finish())).isEmpty();
        summary.print(new PrintWriter(Writer.nullWriter()));
    }
}
