package dev.croniq.accounts;

import java.time.Instant;

/**
 * A chain of refresh tokens, and the access tokens issued along it. Deleting it voids them all.
 *
 * @param digest of the id that its access tokens carry, so that a copy of the store is not enough to forge one
 * @param refreshDigest of the one refresh token that is still good
 */
record StoredSignIn(String digest, Account.Reference owner, String refreshDigest, Instant expiresAt) {}
