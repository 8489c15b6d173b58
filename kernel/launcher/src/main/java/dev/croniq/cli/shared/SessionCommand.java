package dev.croniq.cli.shared;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command of a session. It gives its {@link ExitCode}. */
public abstract class SessionCommand implements Callable<Integer> {
    protected final Session session;

    @Spec
    protected CommandSpec spec;

    protected SessionCommand(Session session) {
        this.session = session;
    }

    @Override
    public abstract Integer call();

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
