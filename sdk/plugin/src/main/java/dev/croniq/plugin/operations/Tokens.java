package dev.croniq.plugin.operations;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What a sign-in gives.
 *
 * @param refreshToken absent when it travels in a cookie
 * @param expiresIn the access token's life, in seconds
 */
public record Tokens(
        String accessToken,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String refreshToken,
        String tokenType,
        long expiresIn) {}
