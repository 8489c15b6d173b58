package dev.croniq.crontab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.crontab.draft.Draft;
import dev.croniq.crontab.draft.Summary;
import dev.croniq.crontab.draft.Target;
import dev.croniq.crontab.kubernetes.CronJobImport;
import dev.croniq.crontab.systemd.TimerImport;
import dev.croniq.fuzz.FuzzText;
import dev.croniq.launcher.Launch;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.cli.Croniqfiles;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** Any crontab, anacrontab or manifest is refused as a whole, or becomes a valid Croniqfile. */
public final class CrontabFuzz {
    private static final Croniqfiles LANGUAGE = new Launch(Map.of()).croniqfiles();
    private static final Target TARGET = new Target("web1", "app", ZoneId.of("Europe/Vienna"), false);

    private CrontabFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Summary summary = new Summary();
        Draft draft = new Draft(LANGUAGE, TARGET, summary);
        Migration migration = new Migration(
                draft,
                new CrontabImport.Flags(null, null, false),
                new TimerImport(draft, null, false),
                new CronJobImport(draft, new CronJobImport.Flags(CronJobImport.Mode.RUN, true, null, null)));
        try {
            migration.add(
                    List.of("-"),
                    new ByteArrayInputStream(FuzzText.of(input, 9_000).getBytes(UTF_8)));
        } catch (SetupException refused) {
            return;
        }
        assertThat(LANGUAGE.validate(migration.finish())).isEmpty();
        summary.print(new PrintWriter(Writer.nullWriter()));
    }
}
