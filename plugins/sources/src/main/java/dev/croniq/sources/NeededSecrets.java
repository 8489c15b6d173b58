package dev.croniq.sources;

import java.util.List;

/** The names of a source's secrets, stored apart from its files, so that a standby can look at them often. */
record NeededSecrets(List<String> names) {

    static final String KIND = "source-secrets";
}
