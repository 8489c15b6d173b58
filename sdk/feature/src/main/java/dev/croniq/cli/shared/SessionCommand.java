package dev.croniq.cli.shared;

import dev.croniq.plugin.ProvidedBy;
import dev.croniq.plugin.cli.CliCommand;
import dev.croniq.plugin.cli.CliContext;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that is its own extension. It gives its {@link ExitCode}. */
@ProvidedBy("cli")
public abstract class SessionCommand implements CliCommand, Callable<Integer> {
    @SuppressWarnings("NullAway.Init")
    protected Session session;

    @Spec
    protected CommandSpec spec;

    @Override
    public final Object create(CliContext context) {
        session = (Session) context;
        return this;
    }

    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    protected final ParameterException mistake(String message) {
        return new ParameterException(spec.commandLine(), message);
    }
}
