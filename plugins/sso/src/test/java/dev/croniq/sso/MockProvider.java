package dev.croniq.sso;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croniq.plugin.Texts;
import dev.croniq.port.HttpSettings;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** An OpenID provider on loopback, which a test can make misbehave. */
final class MockProvider implements AutoCloseable {
    static final String SECRET = "s3cret+/%&:";
    static final KeyPair FIRST = newKey();
    static final KeyPair SECOND = newKey();

    final Vertx vertx = Vertx.vertx();
    final int port;
    final List<String> requests = new CopyOnWriteArrayList<>();
    /** By path, in place of its own answer. */
    final Map<String, Consumer<HttpServerRequest>> faults = new ConcurrentHashMap<>();

    volatile String url;
    volatile KeyPair key = FIRST;
    volatile Function<JsonObject, String> signer = claims -> sign(claims, key);
    volatile Supplier<Instant> clock = Instant::now;
    volatile JsonObject userInfo = new JsonObject();
    volatile boolean forgetsCodes = true;

    private final Map<String, Map.Entry<Map<String, List<String>>, JsonObject>> codes = new ConcurrentHashMap<>();

    MockProvider(HttpSettings.Tls tls) {
        HttpServerOptions options = new HttpServerOptions().setHttp2ClearTextEnabled(false);
        if (tls != null) {
            options.setSsl(true)
                    .setKeyCertOptions(new PemKeyCertOptions()
                            .setCertPath(tls.certificate().toString())
                            .setKeyPath(tls.key().toString()));
        }
        port = vertx.createHttpServer(options)
                .requestHandler(this::serve)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        url = (tls == null ? "http" : "https") + "://127.0.0.1:" + port;
    }

    /** Stands for a person signing in on its page. Gives the query with which the browser comes back. */
    String approve(String page, JsonObject person) {
        Map<String, List<String>> asked = new QueryStringDecoder(page).parameters();
        String code = Texts.randomHex(8);
        codes.put(code, Map.entry(asked, person));
        return "?code=%s&state=%s&session_state=x"
                .formatted(code, asked.get("state").get(0));
    }

    JsonObject claims(String audience) {
        return new JsonObject()
                .put("iss", url)
                .put("aud", audience)
                .put("exp", clock.get().getEpochSecond() + 300)
                .put("jti", Texts.randomHex(4));
    }

    static String sign(JsonObject claims, KeyPair key) {
        String text = unsigned(new JsonObject().put("alg", "RS256").put("kid", id(key)), claims);
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(key.getPrivate());
            signature.update(text.getBytes(UTF_8));
            return text + "." + base64(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    static String unsigned(JsonObject header, JsonObject claims) {
        return base64(header.toBuffer().getBytes()) + "."
                + base64(claims.toBuffer().getBytes());
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private void serve(HttpServerRequest request) {
        requests.add(request.uri());
        if (faults.containsKey(request.path())) {
            faults.get(request.path()).accept(request);
            return;
        }
        switch (request.path()) {
            case "/.well-known/openid-configuration" ->
                answer(
                        request,
                        200,
                        JsonObject.of(
                                "issuer", url,
                                "authorization_endpoint", url + "/auth?tenant=1",
                                "token_endpoint", url + "/token",
                                "userinfo_endpoint", url + "/userinfo",
                                "jwks_uri", url + "/keys",
                                "padding", "x".repeat(10_000)));
            case "/keys" -> answer(request, 200, JsonObject.of("keys", keys()));
            case "/userinfo" ->
                answer(request, "Bearer access".equals(request.getHeader("Authorization")) ? 200 : 401, userInfo);
            case "/token" ->
                request.setExpectMultipart(true).endHandler(end -> token(request, request.formAttributes()));
            default -> answer(request, 404, new JsonObject());
        }
    }

    private List<JsonObject> keys() {
        RSAPublicKey rsa = (RSAPublicKey) key.getPublic();
        byte[] modulus = rsa.getModulus().toByteArray();
        JsonObject signing = JsonObject.of(
                "kty", "RSA", "kid", id(key), "e", "AQAB", "n", base64(Arrays.copyOfRange(modulus, 1, modulus.length)));
        return new ArrayList<>(List.of(
                signing.copy().put("kid", "other").put("use", "enc").put("alg", "RSA-OAEP"),
                JsonObject.of("kty", "RSA", "kid", "broken"),
                JsonObject.of("kty", "oct", "alg", "HS256", "k", "c2VjcmV0"),
                signing));
    }

    private void token(HttpServerRequest request, MultiMap form) {
        String login = new String(
                Base64.getDecoder()
                        .decode(String.valueOf(request.getHeader("Authorization"))
                                .replace("Basic ", "")),
                UTF_8);
        var grant = forgetsCodes ? codes.remove(form.get("code")) : codes.get(form.get("code"));
        String challenge = base64(HexFormat.of().parseHex(Texts.sha256(form.get("code_verifier"))));
        if (!URLDecoder.decode(login, UTF_8).equals("croniq:" + SECRET)) {
            answer(request, 401, JsonObject.of("error", "invalid_client"));
        } else if (grant == null
                || !grant.getKey().get("code_challenge").equals(List.of(challenge))
                || !grant.getKey().get("redirect_uri").equals(form.getAll("redirect_uri"))) {
            answer(request, 400, JsonObject.of("error", "invalid_grant"));
        } else {
            JsonObject claims = claims("croniq")
                    .put("nonce", grant.getKey().get("nonce").get(0))
                    .mergeIn(grant.getValue());
            answer(
                    request,
                    200,
                    JsonObject.of(
                            "access_token",
                            "access",
                            "token_type",
                            "Bearer",
                            "expires_in",
                            60,
                            "id_token",
                            signer.apply(claims)));
        }
    }

    static void answer(HttpServerRequest request, int status, JsonObject body) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "application/json")
                .end(body.encode());
    }

    private static String id(KeyPair key) {
        return Integer.toHexString(key.getPublic().hashCode());
    }

    private static String base64(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static KeyPair newKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
