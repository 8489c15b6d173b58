package dev.croniq.spring;

import dev.croniq.Croniq;
import dev.croniq.feature.LocalAccounts;
import dev.croniq.plugin.OperationException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees to it that somebody can sign in to the dashboard. */
final class DashboardAdmin {
    private static final Logger LOG = LoggerFactory.getLogger(DashboardAdmin.class);

    private final CroniqProperties.Dashboard dashboard;
    private final Optional<String> chosen;
    private final String password;

    DashboardAdmin(CroniqProperties.Dashboard dashboard) {
        this.dashboard = dashboard;
        chosen = CroniqProperties.given(dashboard.password());
        password = chosen.orElseGet(LocalAccounts::randomPassword);
    }

    /** The scheduler creates the admin from these before its port opens. */
    Map<String, String> addTo(Map<String, String> environment) {
        Map<String, String> all = new TreeMap<>(environment);
        if (isOn() && chosen.isPresent()) {
            all.put("CRONIQ_ADMIN_USER", dashboard.username());
            all.put("CRONIQ_ADMIN_PASSWORD", password);
        }
        return all;
    }

    void welcome(Croniq croniq) {
        if (!isOn()) {
            return;
        }
        LOG.info("The dashboard is at {}", croniq.url());
        LocalAccounts accounts = croniq.accounts();
        if (!accounts.hasUsers().await()) {
            try {
                accounts.createAdmin(dashboard.username(), password).await();
                tell();
            } catch (OperationException e) {
                // Another copy was first, and has the password in its log.
                if (e.status() != 409) {
                    throw e;
                }
            }
        } else if (dashboard.resetPassword()) {
            accounts.resetPassword(dashboard.username(), password).await();
            LOG.warn("The password of {} is reset; now take out croniq.dashboard.reset-password", dashboard.username());
            tell();
        }
    }

    private void tell() {
        if (chosen.isEmpty()) {
            LOG.warn(
                    "Sign in to the dashboard as {} with the password {} and change it there. It is shown only this once.",
                    dashboard.username(),
                    password);
        }
    }

    private boolean isOn() {
        return dashboard.listen().isPresent();
    }
}
