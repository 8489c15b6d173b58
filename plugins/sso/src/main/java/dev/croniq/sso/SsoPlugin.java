package dev.croniq.sso;

import dev.croniq.feature.Host;
import dev.croniq.feature.Issuers;
import dev.croniq.plugin.language.BlockChecker;
import dev.croniq.plugin.language.Directive;
import dev.croniq.plugin.language.Problems;
import org.pf4j.Extension;

/** Claims the {@code oidc} block. Nothing else is loaded until that is there, or an issuer is trusted. */
@Extension
public final class SsoPlugin implements Issuers.Provider, BlockChecker {
    @Override
    public String block() {
        return "oidc";
    }

    @Override
    public void check(Directive block, Problems problems) {
        OidcBlock.DIRECTIVES.read(block.onlyBlock(), OidcBlock.UNSET, problems);
    }

    @Override
    public Issuers open(Host host) {
        return KnownIssuers.of(host);
    }
}
