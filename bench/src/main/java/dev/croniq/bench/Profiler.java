package dev.croniq.bench;

import java.io.IOException;

/**
 * The setting {@code profiler} names a program. It is run with {@code start} before the measured part and {@code stop}
 * after it, each followed by the ids of the measured process and of this one.
 */
record Profiler(Settings settings) {
    void start(ProcessHandle measured) throws IOException {
        tell("start", measured);
    }

    void stop(ProcessHandle measured) throws IOException {
        tell("stop", measured);
    }

    private void tell(String verb, ProcessHandle measured) throws IOException {
        String program = settings.text("profiler", "");
        if (!program.isEmpty()) {
            String own = Long.toString(ProcessHandle.current().pid());
            new ProcessBuilder(program, verb, Long.toString(measured.pid()), own)
                    .inheritIO()
                    .start()
                    .onExit()
                    .join();
        }
    }
}
