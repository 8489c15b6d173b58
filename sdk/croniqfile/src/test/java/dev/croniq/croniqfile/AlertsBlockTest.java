package dev.croniq.croniqfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.croniq.plugin.Json;
import dev.croniq.plugin.PluginContext;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.alert.Channel;
import dev.croniq.plugin.alert.Notifier;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Problems;
import dev.croniq.plugin.model.AlertRule;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertsBlockTest {
    private static final class Fake implements Notifier, BlockChecker {
        @Override
        public String block() {
            return "alerts";
        }

        @Override
        public void check(Directive block, Problems problems) {}

        @Override
        public String kind() {
            return "fake";
        }

        @Override
        public void check(Channel channel, Problems problems) {
            channel.target().someValues().get(0).oneOf(List.of("accept", "append", "throw", "refuse", "block", "hang"));
        }

        @Override
        public Future<Void> send(Alert alert, Channel channel, PluginContext context) {
            throw new AssertionError("reading a file sends nothing");
        }
    }

    private static Croniqfile load(String inside) {
        return new CroniqfileLoader(Loads.ENVIRONMENT, List.of(new Fake()))
                .load(Loads.sources("alerts {\n" + inside + "\n}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            channel a { webhook x } | needs the plugin notify-webhook, which is missing
            channel a { pager x } | no plugin offers channels of the kind 'pager'
            channel a { fkae x } | did you mean 'fake'?
            channel a { } | has no target
            channel a { fake accept; fake accept } | more than one target
            channel a { fake {env.TOKEN} } | unknown value '***'
            channel a { fake accept }; channel a { fake accept } | already defined
            rule r { when job_faild } | did you mean 'job_failed'?
            rule r { throttle 1h } | does not say when
            rule r { when job_blocked } | add, say, expected_within 10m
            channel ops { fake accept }; rule r { when job_failed; channels opz } | did you mean 'ops'?
            """)
    void aMistakeIsNamed(String inside, String message) {
        assertThat(Loads.onlyError(() -> load(inside))).contains(message);
    }

    @Test
    void theBlockIsRefusedWhereNoPluginRaisesAlerts() {
        assertThat(Loads.onlyError(() -> Loads.LOADER.load(Loads.sources("alerts { }"))))
                .contains("needs the plugin alerts, which is missing");
    }

    @Test
    void aFailureHookThatNoPluginServesIsAnError() {
        CroniqfileLoader loader = new CroniqfileLoader(Map.of("CRONIQ_ON_FAILURE_CMD", "page-me"), List.of());

        assertThat(Loads.onlyError(loader::loadNothing))
                .contains("CRONIQ_ON_FAILURE_CMD", "needs the plugin notify-shell")
                .doesNotContain("page-me");
    }

    @Test
    void theDefaultRuleServesWhatNoRuleOfAChannelNames() {
        Croniqfile file = load("""
                RULE "default" { When Job_Failed; channels "a" }
                channel "a" { fake accept }
                channel "c" { fake accept; Default_Rule OFF }
                channel "b" { FAKE accept {env.TOKEN} }""");

        assertThat(file.definitions().alertRules())
                .extracting(AlertRule::name, AlertRule::origin, AlertRule::channels)
                .containsExactly(
                        tuple("default", AlertRule.Origin.CRONIQFILE, List.of("a")),
                        tuple("default_", AlertRule.Origin.DEFAULT, List.of("a")),
                        tuple("default_", AlertRule.Origin.DEFAULT, List.of("b")));
        assertThat(file.definitions().alertRules().get(1).when())
                .contains(Alert.Kind.JOB_BLOCKED)
                .doesNotContain(Alert.Kind.JOB_FAILED);
        assertThat(Json.write(file.sources())).doesNotContain("s3cret-token");
        assertThat(file.secrets().mask("s3cret-token")).isEqualTo("***");
    }
}
