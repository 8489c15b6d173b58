package dev.croniq.accounts;

import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.DirectiveTable;
import dev.croniq.plugin.language.Problems;
import java.util.List;
import org.pf4j.Extension;

/** Claims the {@code auth} block. */
@Extension
public final class AuthBlock implements BlockChecker {
    private static final String NAME = "auth";

    record Rules(boolean passwords, boolean totpRequired) {
        static final Rules USUAL = new Rules(true, false);
    }

    @Override
    public String block() {
        return NAME;
    }

    @Override
    public void check(Directive block, Problems problems) {
        read(block, Rules.USUAL, problems);
    }

    static Rules rulesIn(List<Directive> blocks) {
        Rules rules = Rules.USUAL;
        for (Directive block : blocks) {
            if (block.keyword().equals(NAME)) {
                rules = read(block, rules, Problems.STRICT);
            }
        }
        return rules;
    }

    private static Rules read(Directive block, Rules before, Problems problems) {
        DirectiveTable<Rules> password = DirectiveTable.<Rules>of("password")
                .on("enabled", (rules, d) -> new Rules(d.flag(), rules.totpRequired()));
        DirectiveTable<Rules> totp =
                DirectiveTable.<Rules>of("totp").on("required", (rules, d) -> new Rules(rules.passwords(), d.flag()));
        return DirectiveTable.<Rules>of(NAME)
                .on("password", (rules, d, found) -> password.read(d.onlyBlock(), rules, found))
                .on("totp", (rules, d, found) -> totp.read(d.onlyBlock(), rules, found))
                .read(block.onlyBlock(), before, problems);
    }
}
