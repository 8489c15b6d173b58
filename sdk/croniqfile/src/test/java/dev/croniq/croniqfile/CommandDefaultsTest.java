package dev.croniq.croniqfile;

import static dev.croniq.croniqfile.Loads.LOADER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Job;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandDefaultsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                            | ''                                                  | 300 | 3 | ALL
            ''                            | runner shell { command x }                          |   0 | 1 | LATEST
            ''                            | runner exec { args x }                              |   0 | 1 | LATEST
            ''                            | runner http { url http://localhost/ }               | 300 | 1 | LATEST
            timezone UTC                  | runner shell { command x }                          |   0 | 1 | LATEST
            timeout 5m; catch_up all      | runner shell { command x }                          | 300 | 1 | ALL
            retry exponential             | runner shell { command x }                          |   0 | 3 | LATEST
            retry none                    | runner shell { command x }; retry fixed             |   0 | 3 | LATEST
            retry { max_attempts 5 }      | runner shell { command x }; retry fixed             |   0 | 5 | LATEST
            retry { max_attempts 5 }      | runner shell { command x }; retry none              |   0 | 1 | LATEST
            ''                            | timeout 5m; catch_up all; runner shell { command x } | 300 | 1 | ALL
            ''                            | runner shell { command x }; timeout 5m; catch_up all | 300 | 1 | ALL
            ''                            | retry { base 1s }; runner shell { command x }       |   0 | 3 | LATEST
            ''                            | runner shell { command x }; retry { base 1s }       |   0 | 3 | LATEST
            """)
    void nothingIsRepeatedOrKilledUnlessSomebodyAsked(
            String defaults, String body, long timeout, int attempts, Job.CatchUp catchUp) {
        Job job = LOADER.loadUntrusted("defaults { %s }\njob a:b { disabled; %s }".formatted(defaults, body))
                .definitions()
                .jobs()
                .get(0);

        assertThat(job.timeout()).hasSeconds(timeout);
        assertThat(job.retry().maxAttempts()).isEqualTo(attempts);
        assertThat(job.catchUp()).isEqualTo(catchUp);
    }
}
