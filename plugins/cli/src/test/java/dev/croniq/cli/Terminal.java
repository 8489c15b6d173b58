package dev.croniq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croniq.launcher.Launch;
import dev.croniq.launcher.Main;
import dev.croniq.plugin.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;

/** Runs commands in this process, with these variables. */
record Terminal(Map<String, String> environment) {

    record Result(int exit, String out, String err) {
        String ok() {
            assertThat(exit).as(out + err).isZero();
            return out;
        }

        JsonNode json() {
            return Json.read(ok(), JsonNode.class);
        }

        void failed(int code, String cause) {
            assertThat(err).contains(cause).doesNotContain("\tat ");
            assertThat(exit).as(err).isEqualTo(code);
        }
    }

    Result run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exit = Main.run(new Launch(environment), new PrintWriter(out), new PrintWriter(err), arguments);
        return new Result(exit, out.toString(), err.toString());
    }

    Terminal with(String name, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value);
        return new Terminal(more);
    }
}
