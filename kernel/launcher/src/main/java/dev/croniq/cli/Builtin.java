package dev.croniq.cli;

import dev.croniq.cli.language.CompileCommand;
import dev.croniq.cli.language.ConvertCommand;
import dev.croniq.cli.language.DiffCommand;
import dev.croniq.cli.language.FmtCommand;
import dev.croniq.cli.language.NextCommand;
import dev.croniq.cli.language.ValidateCommand;
import dev.croniq.cli.local.BackupCommand;
import dev.croniq.cli.local.CompletionCommand;
import dev.croniq.cli.local.CopyStoreCommand;
import dev.croniq.cli.local.DoctorCommand;
import dev.croniq.cli.local.InitCommand;
import dev.croniq.cli.local.PluginsCommand;
import dev.croniq.cli.local.QuickstartCommand;
import dev.croniq.cli.local.ResetPasswordCommand;
import dev.croniq.cli.local.RestoreCommand;
import dev.croniq.cli.local.RunnerCommand;
import dev.croniq.cli.local.ServerCommand;
import dev.croniq.cli.remote.AlertsCommand;
import dev.croniq.cli.remote.ApiClientsCommand;
import dev.croniq.cli.remote.ApiKeysCommand;
import dev.croniq.cli.remote.BackfillCommand;
import dev.croniq.cli.remote.CancelCommand;
import dev.croniq.cli.remote.DeadLettersCommand;
import dev.croniq.cli.remote.ExecutionsCommand;
import dev.croniq.cli.remote.ExplainCommand;
import dev.croniq.cli.remote.JobsCommand;
import dev.croniq.cli.remote.ListRunnersCommand;
import dev.croniq.cli.remote.LogsCommand;
import dev.croniq.cli.remote.MaintenanceCommand;
import dev.croniq.cli.remote.PauseCommand;
import dev.croniq.cli.remote.PingUrlCommand;
import dev.croniq.cli.remote.ReloadCommand;
import dev.croniq.cli.remote.StatusCommand;
import dev.croniq.cli.remote.TriggerCommand;
import dev.croniq.cli.remote.UsersCommand;
import dev.croniq.cli.shared.Session;
import java.util.Locale;
import java.util.Optional;

/** The commands that need no plugin, in the order of the help. */
enum Builtin {
    QUICKSTART,
    INIT,
    SERVER,
    RUNNER,
    STATUS,
    JOBS,
    EXPLAIN,
    TRIGGER,
    BACKFILL,
    PING_URL,
    PAUSE,
    RESUME,
    EXECUTIONS,
    LOGS,
    CANCEL,
    DEAD_LETTERS,
    DEAD_LETTERS_INSPECT,
    ALERTS,
    LIST_RUNNERS,
    RELOAD,
    MAINTENANCE,
    VALIDATE,
    FMT,
    COMPILE,
    DIFF,
    CONVERT,
    NEXT,
    USERS,
    API_CLIENTS,
    API_KEYS,
    RESET_PASSWORD,
    BACKUP,
    RESTORE,
    COPY_STORE,
    DOCTOR,
    PLUGINS,
    COMPLETION,
    HELP;

    static Optional<Builtin> named(String word) {
        for (Builtin builtin : values()) {
            if (builtin.name().toLowerCase(Locale.ROOT).replace('_', '-').equals(word)) {
                return Optional.of(builtin);
            }
        }
        return Optional.empty();
    }

    boolean listsAll() {
        return this == HELP || this == COMPLETION;
    }

    Object create(Session session) {
        return switch (this) {
            case QUICKSTART -> new QuickstartCommand(session);
            case INIT -> new InitCommand(session);
            case SERVER -> new ServerCommand(session).withDoctor();
            case RUNNER -> new RunnerCommand(session).withEnroll();
            case STATUS -> new StatusCommand(session);
            case JOBS -> new JobsCommand(session);
            case TRIGGER -> new TriggerCommand(session);
            case EXPLAIN -> new ExplainCommand(session);
            case BACKFILL -> new BackfillCommand(session);
            case PING_URL -> new PingUrlCommand(session);
            case PAUSE -> new PauseCommand.Pause(session);
            case RESUME -> new PauseCommand.Resume(session);
            case EXECUTIONS -> new ExecutionsCommand(session);
            case LOGS -> new LogsCommand(session);
            case CANCEL -> new CancelCommand(session);
            case DEAD_LETTERS -> new DeadLettersCommand(session);
            case DEAD_LETTERS_INSPECT -> new DeadLettersCommand.Inspect(session);
            case ALERTS -> new AlertsCommand(session);
            case LIST_RUNNERS -> new ListRunnersCommand(session);
            case RELOAD -> new ReloadCommand(session);
            case MAINTENANCE -> new MaintenanceCommand(session);
            case VALIDATE -> new ValidateCommand(session::checkers);
            case FMT -> new FmtCommand();
            case COMPILE -> new CompileCommand(session::checkers);
            case DIFF -> new DiffCommand(session::checkers);
            case CONVERT -> new ConvertCommand();
            case NEXT -> new NextCommand(session::checkers);
            case USERS -> new UsersCommand(session);
            case API_CLIENTS -> new ApiClientsCommand(session);
            case API_KEYS -> new ApiKeysCommand(session);
            case RESET_PASSWORD -> new ResetPasswordCommand(session);
            case BACKUP -> new BackupCommand(session);
            case RESTORE -> new RestoreCommand(session);
            case COPY_STORE -> new CopyStoreCommand(session);
            case DOCTOR -> new DoctorCommand.Full(session);
            case PLUGINS -> new PluginsCommand(session);
            case COMPLETION -> new CompletionCommand(session);
            case HELP -> new HelpCommand(session);
        };
    }
}
