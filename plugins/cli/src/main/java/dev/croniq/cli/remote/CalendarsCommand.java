package dev.croniq.cli.remote;

import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.cli.RestClient;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "calendars", description = "List the calendars, or the days of one.")
public final class CalendarsCommand extends RemoteCommand {

    private static final String CALENDARS = "/v1/calendars";

    @Override
    public Integer call() {
        return show(
                get(CALENDARS),
                new Table("No calendars.")
                        .text("NAME", "name")
                        .text("ZONE", "timezone")
                        .text("MANAGED BY", "managed_by")
                        .column(
                                "RULES",
                                one -> one.path("rules").asText().strip().replaceAll("\\R+", "; ")));
    }

    @Command(name = "days", description = "Say which days of a month are closed, and by what.")
    int days(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--month", paramLabel = "MONTH", description = "Such as 2031-12. Default: this one.")
                    @Nullable
                    String month) {
        String id = Names.idOf(api(), CALENDARS, "calendar_id", "name", name);
        return show(
                query(RestClient.path(CALENDARS + "/%s/days", id), "month", month),
                new Table("").text("DATE", "date").text("CLOSED BY", "closed_by"));
    }
}
