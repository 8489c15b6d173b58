package dev.croniq.accounts;

import dev.croniq.feature.Auditor;
import dev.croniq.feature.Host;
import dev.croniq.plugin.operations.Invitations;
import dev.croniq.plugin.operations.OwnSignIns;
import dev.croniq.plugin.operations.SecondFactor;
import dev.croniq.plugin.operations.TrustedIssuers;

/** Puts the ways into a running server together, and adds their operations to it. */
final class Doors {
    final SignInPolicy policy;
    final FailedSignIns failures;
    final SignIns signIns;
    final Tickets tickets;
    final LinkMail mail;
    final PasswordSignIn password;
    final PasswordResets resets;
    final InvitationOperations invitations;
    final ProviderSignIn provider;
    final CommandLineSignIn commandLine;
    final TrustedTokens trusted;

    Doors(
            Host host,
            Accounts accounts,
            UserOperations users,
            Passwords passwords,
            AccessTokens accessTokens,
            Credentials credentials,
            Tickets tickets) {
        Auditor auditor = host.auditor();
        Vouchers vouchers = new Vouchers(accounts);
        this.tickets = tickets;
        policy = new SignInPolicy(host);
        failures = new FailedSignIns(auditor, host.clock());
        signIns = new SignIns(accounts, accessTokens, policy, credentials, auditor);
        mail = new LinkMail(host);
        TotpOperations totp = new TotpOperations(accounts, users, passwords, policy, failures, auditor);
        password = new PasswordSignIn(accounts, passwords, totp, vouchers, signIns, policy, failures);
        resets = new PasswordResets(accounts, users, vouchers, mail, policy, auditor);
        invitations = new InvitationOperations(accounts, users, mail, policy, auditor);
        provider = new ProviderSignIn(accounts, users, vouchers, signIns, failures);
        commandLine = new CommandLineSignIn(accounts, accessTokens, vouchers, signIns);
        trusted = new TrustedTokens(accounts, policy, failures, host);
        host.add(SecondFactor.class, totp);
        host.add(OwnSignIns.class, new SignInOperations(accounts, signIns));
        host.add(Invitations.class, invitations);
        host.add(TrustedIssuers.class, new TrustOperations(accounts, policy, credentials, auditor));
    }
}
