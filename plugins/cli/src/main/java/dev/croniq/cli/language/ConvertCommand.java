package dev.croniq.cli.language;

import dev.croniq.cli.shared.ExitCode;
import dev.croniq.schedule.CronConversion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "convert", description = "Turn a crontab expression into a schedule line with the same fire times.")
public final class ConvertCommand extends LanguageCommand {
    @Parameters(paramLabel = "EXPR", description = "In quotes, such as '30 6 * * 1-5'.")
    String expression;

    @Override
    int run() {
        var conversion = CronConversion.convert(expression);
        out().println(conversion.line());
        conversion.warnings().forEach(warning -> err().println("warning: " + warning));
        return ExitCode.OK;
    }
}
