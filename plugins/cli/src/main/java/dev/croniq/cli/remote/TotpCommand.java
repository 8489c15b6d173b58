package dev.croniq.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.cli.options.PasswordOption;
import dev.croniq.cli.shared.Table;
import dev.croniq.plugin.operations.SecondFactor;
import java.io.Console;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "totp", description = "See or change your two-step sign-in.")
public final class TotpCommand extends RemoteCommand {
    private static final String TOTP = "/v1/users/me/totp";
    private static final String PASSWORD = "Yours, or - for standard input. Default: it asks.";

    @Override
    public Integer call() {
        JsonNode status = get(TOTP);
        return show(
                status,
                status.path("enabled").asBoolean()
                        ? Table.fill("Two-step sign-in is on, with {recovery_codes_left} recovery codes left.", status)
                        : "Two-step sign-in is off. `croniq totp setup` begins to turn it on.");
    }

    @Command(name = "setup", description = "Print a secret for your authenticator app, and recovery codes.")
    int setup() {
        JsonNode setup = act(TOTP + "/setup");
        return show(setup, () -> {
            say(Table.fill("Give your app the secret {secret}, or this link: {otpauth_url}", setup));
            sayCodes(setup);
            say("Then turn it on with `croniq totp confirm CODE`.");
        });
    }

    @Command(name = "confirm", description = "Turn it on, with a code from the app.")
    int confirm(@Parameters(paramLabel = "CODE") String code) {
        return show(api().post(TOTP + "/confirm", new SecondFactor.Code(code)), "Two-step sign-in is on.");
    }

    @Command(name = "disable", description = "Turn it off.")
    int disable(@Option(names = "--password", paramLabel = "TEXT", description = PASSWORD) @Nullable String password) {
        return show(api().post(TOTP + "/disable", own(password)), "Two-step sign-in is off.");
    }

    @Command(name = "recovery-codes", description = "Replace your recovery codes.")
    int recoveryCodes(
            @Option(names = "--password", paramLabel = "TEXT", description = PASSWORD) @Nullable String password) {
        JsonNode codes = api().post(TOTP + "/recovery-codes/regenerate", own(password));
        return show(codes, () -> sayCodes(codes));
    }

    @Command(name = "reset", description = "As an admin, turn it off for a user who has lost the app and the codes.")
    int reset(@Parameters(paramLabel = "USER") String user) {
        return show(
                delete("/v1/users/%s/totp", Names.idOf(api(), "/v1/users", "user_id", "username", user)),
                "Reset the two-step sign-in of " + user);
    }

    private void sayCodes(JsonNode answer) {
        say("Keep these recovery codes. Each works once, and they are shown only now:");
        answer.path("recovery_codes").forEach(code -> say("  " + code.asText()));
    }

    // The launcher picks the console that is null without a terminal, on every version of Java.
    @SuppressWarnings("SystemConsoleNull")
    private SecondFactor.Password own(@Nullable String given) {
        if (given != null) {
            return new SecondFactor.Password(given.equals("-") ? PasswordOption.firstLine() : given);
        }
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("Your password: ");
        if (typed == null) {
            throw mistake("there is no terminal to ask on; give --password -, with it on standard input");
        }
        return new SecondFactor.Password(new String(typed));
    }
}
