package dev.croniq.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.fuzz.FuzzText;
import dev.croniq.plugin.SetupException;
import dev.croniq.plugin.model.Secrets;
import java.util.Map;

/** Any URL is read or refused, and neither shows its password. Nothing connects to it. */
public final class DatabaseUrlFuzz {
    private static final String PASSWORD = "Xq7hushZ9";

    private DatabaseUrlFuzz() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = FuzzText.of(input, 30_000);
        // A service would be looked up in the files of whoever runs this.
        if (text.contains("service")) {
            return;
        }
        Secrets.inUrl(text).mask(Secrets.maskUrls(text));
        shown(text);
        if (!text.contains(PASSWORD)) {
            String url = "postgres://app:%s@%s".formatted(PASSWORD, text.replaceFirst("^[^@]*@", ""));
            assertThat(shown(url) + Secrets.maskUrls(url)).doesNotContain(PASSWORD);
        }
    }

    private static String shown(String text) {
        try {
            PostgresUrl url = PostgresUrl.parse(text, Map.of());
            return url + " " + url.jdbc() + " " + url.isLocal();
        } catch (SetupException refused) {
            return refused.getMessage();
        }
    }
}
