package dev.croniq.croniqfile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croniq.plugin.model.Command;
import dev.croniq.plugin.model.LikelySecrets;
import dev.croniq.plugin.model.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LikelySecretsTest {
    /** What is secret stands between « and ». */
    static Stream<String> commands() {
        return """
                curl -u user:«password» https://a.example/x
                curl -fsSu "me:«open sesame&1»" a.example
                curl --user=me:«p&ss» a.example | sort -u a:b
                curl -H "Authorization: Bearer «tok_live_abcdef123456»" https://a.example
                curl -H 'Authorization: Basic «dTpw»' -H "Accept: text/plain"
                curl -H "X-Api-Key:«abc»" -H 'Cookie: «a=1; b=2345»'
                curl -d '{"user": "me", "password": "«a\\"b c»"}' a.example
                curl -d "{\\"apiKey\\":\\"«abc»\\"}" a.example
                wget "https://a.example/cron?a=1&key=«abc123def456ghi»&b=2"
                wget -q https://a.example/cron.php?cron_key=«Zm9vYmFy» -O /dev/null
                wget --http-password=«x» 'https://a.example/?access_token=«abc»'
                psql postgres://app:«p@ss»@db/app
                git pull https://«0123456789abcdef01234567»@git.example/x
                PGPASSWORD='«a b»' pg_dump app; DB_PASS='«$not»' x
                export MYSQL_PWD=«x»; mysqldump -uroot -p«hunter2» app
                ssh db 'mysql -p"«a b»" -e "select 1"'
                mysql --password=«a\\ b'c» app
                http POST a.example Authorization:«abc» X-Token:«def»
                curl -u «abcdef123456»: -b '«session=abc»' https://me:«p?w»@a.example/x
                sshpass -p «hunter2» scp a b:
                redis-cli -a «hunter2» save
                rabbitmqadmin -u me -p «hunter2» -P 15672 list queues
                restic --password «hunter2» backup
                tool --client-secret "«a b»" --verbose
                java -Ddb.password=«x» -jar a.jar
                openssl enc -pass «pass:x» -in a
                lftp -u me,«x» ftp.example
                sqlplus -s app/«x»@db
                echo «hunter2» | docker login --password-stdin
                curl https://hooks.slack.com/services/«T0/B0/abc»
                /opt/push.sh «ghp_abcdefgh1234»
                curl -u "me:$PASSWORD" -H "Authorization: Bearer $TOKEN" https://a.example:8443/a@b?token=$T
                mysqldump -p"$PW" app && mkdir -p /x && mysql -p app
                restic --password-file /etc/pw --key /etc/key.pem --no-password backup
                sort --key=2 a; php artisan token:refresh; rake "secret:rotate"; monkey=abcdefgh bypass=1
                TOKEN=$(cat /run/token) PWD=/srv PASSWORD= run
                """.lines();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void exactlyTheCredentialsAreMasked(String marked) {
        String masked = LikelySecrets.mask(marked.replaceAll("[«»]", ""));

        assertThat(masked).isEqualTo(marked.replaceAll("«.*?»", "***"));
        assertThat(LikelySecrets.mask(masked)).isEqualTo(masked);
    }

    @Test
    void anOptionsValueIsTheNextArgument() {
        Command command = Command.shell("")
                .withArgv(List.of("curl", "-u", "me:a b", "--token", "$1", "-H", "X-Token: c d", "url"));

        assertThat(LikelySecrets.conceal(command, Secrets.NONE).argv())
                .containsExactly("curl", "-u", "me:***", "--token", "***", "-H", "X-Token: ***", "url");
    }

    @Test
    void aKnownSecretDoesNotUncoverALikelyOne() {
        Command command = Command.shell("mysql -phunter2").withArgv(List.of("mysql", "-phunter2"));

        assertThat(LikelySecrets.conceal(command, Secrets.of(List.of("mysql"))))
                .isEqualTo(Command.shell("*** -p***").withArgv(List.of("***", "-p***")));
    }

    @Test
    void theTokensOfASecretUrlAreMaskedWithoutTheirHost() {
        String url = "https://hooks1.example/services/WHSECRET1234/abcdefghijklmnop?format=json&t=QSECRET1";
        Secrets given = Secrets.of(List.of(url)).usedBy(Command.shell("curl $W").withEnv(Map.of("W", url)));

        assertThat(given.mask(url.substring("https://".length())))
                .isEqualTo("hooks1.example/services/***/***?format=json&t=***");
    }

    @Test
    void outputLosesOnlyWhatIsSurelySecret() {
        Command command = Command.shell("put --key backups/db.sql 'a.example?key=abc123def' --password short")
                .withEnv(Map.of("API_TOKEN", "hunter22", "STAGE", "production", "TOKEN_FILE", "token.txt"))
                .withHeaders(Map.of("Authorization", "Bearer sesame"));

        assertThat(LikelySecrets.of(command).texts()).containsExactly("abc123def", "hunter22", "sesame");
    }

    @Test
    void anyMixOfPiecesIsReadToItsEnd() {
        List<String> pieces = List.of(
                "curl ",
                "-u ",
                "a:",
                "\"",
                "'",
                "\\",
                " ",
                "token=",
                "Token: ",
                "Bearer ",
                "://",
                "@",
                "$",
                " | ",
                "mysql -p",
                "&",
                "\n",
                "😀");
        Random random = new Random(17);
        for (int i = 0; i < 5_000; i++) {
            List<String> argv =
                    random.ints(8, 0, pieces.size()).mapToObj(pieces::get).toList();
            String text = String.join("", argv);

            assertThat(LikelySecrets.mask(text).contains("***")).as(text).isEqualTo(LikelySecrets.in(text));
            assertThat(LikelySecrets.conceal(Command.shell(text).withArgv(argv), Secrets.NONE)
                            .argv())
                    .hasSameSizeAs(argv);
        }
    }
}
