package dev.croniq.cluster;

import dev.croniq.feature.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * What a node tells the others about itself.
 *
 * @param url where they reach it
 * @param certificate the one that it presents to them there, in PEM; none if that is the address of a proxy
 * @param claim the term that it holds or is about to take, or zero; a term that its node does not claim is free
 * @param croniqfile the fingerprint of its own file, if it has one
 * @param problem why it cannot lead
 * @param lack the secrets that it would have to lead without
 * @param clockOffsetMs how far its own clock is ahead of the store's
 */
record Report(
        String host,
        String url,
        @Nullable String certificate,
        String version,
        long claim,
        @Nullable String croniqfile,
        @Nullable String problem,
        @Nullable String lack,
        long clockOffsetMs,
        Configuration.@Nullable FailedReload failedReload) {}
