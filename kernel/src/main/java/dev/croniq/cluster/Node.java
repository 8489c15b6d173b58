package dev.croniq.cluster;

import static java.util.Objects.requireNonNull;

import dev.croniq.http.Connection;
import dev.croniq.http.HttpApi;
import dev.croniq.http.HttpSettings;
import dev.croniq.http.Replies;
import dev.croniq.plugin.Environment;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.operations.Operations;
import dev.croniq.plugin.operations.Server;
import dev.croniq.plugin.store.Documents;
import dev.croniq.plugin.store.Membership;
import dev.croniq.runner.net.Trust;
import dev.croniq.runtime.Build;
import dev.croniq.runtime.Configuration;
import dev.croniq.runtime.Leadership;
import dev.croniq.runtime.Scheduler;
import io.vertx.core.Deployable;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** This kernel as one of several on a store. */
public final class Node {
    /** A standby answers these itself. A reload means the file of the node that is asked. */
    private static final Set<String> OWN_PATHS = Set.of("/ready", "/v1/cluster", "/v1/admin/reload-config");

    private final String id = UUID.randomUUID().toString();
    private final Vertx vertx;
    private final Membership membership;
    private final StoreClock clock;
    private final Compass compass;
    private final Documents documents;
    private final SharedFile file;
    private final Election election;
    private final boolean proxied;
    private volatile @Nullable PeerCalls calls;
    private volatile @Nullable PeerCertificate certificate;
    private volatile @Nullable PeerSecrets secrets;
    private volatile @Nullable Advertised advertised;

    public Node(
            Vertx vertx,
            Membership membership,
            Documents documents,
            Configuration configuration,
            InstantSource ownClock,
            Map<String, String> environment) {
        proxied = new Environment(environment).flag("CRONIQ_ADVERTISE_PROXY").orElse(false);
        Trust trust = Trust.from(environment);
        this.vertx = vertx;
        this.membership = membership;
        this.documents = documents;
        clock = new StoreClock(ownClock);
        compass = new Compass(vertx);
        file = new SharedFile(documents, configuration, membership);
        election = new Election(
                id,
                membership,
                clock,
                compass,
                file,
                this::report,
                leader -> new Link(vertx, leader, requireNonNull(secrets), trust));
        configuration.shareThrough(file::replace);
    }

    /** The same on every node. */
    public InstantSource clock() {
        return clock;
    }

    public Leadership leadership() {
        return election;
    }

    /** The same operations, run on whichever node leads. */
    public Operations route(Operations local) {
        PeerCalls routed = new PeerCalls(local, compass, this::nodes);
        calls = routed;
        return routed.operations();
    }

    /** Makes this node's certificate, and reads the store's clock, which all else that starts will use. */
    public Future<Void> prepare() {
        Future<PeerCertificate> made = vertx.executeBlocking(PeerCertificate::generate, false);
        return PeerSecrets.of(documents)
                .compose(found -> {
                    secrets = found;
                    long asked = System.nanoTime();
                    return membership.roll().onSuccess(roll -> clock.read(roll.now(), asked, System.nanoTime()));
                })
                .compose(roll -> made)
                .map(own -> certificate = own)
                .mapEmpty();
    }

    /** @param peersOnly whether the port is closed to all but other nodes */
    public void guard(HttpApi api, boolean peersOnly) {
        api.settings().proxies().trustPeers(this::isForwarded);
        api.servePeers(requireNonNull(certificate).tls());
        Forwarding forwarding = new Forwarding(vertx, api);
        api.gate((request, local) -> {
            if (PeerSecrets.match(requireNonNull(secrets).calling(), request.getHeader(PeerSecrets.HEADER))
                    && request.path().startsWith(PeerCalls.PATH)) {
                Connection.of(request).trustIfRoom();
                requireNonNull(calls).serve(request);
            } else if (isForwarded(request)) {
                oneHop(request, local);
            } else if (peersOnly) {
                Replies.refuse(
                        request.response(),
                        OperationException.forbidden("this port serves only the other nodes of its cluster"));
            } else if (request.headers().contains(PeerSecrets.HEADER)) {
                Replies.refuse(
                        request.response(),
                        OperationException.unavailable("the leader's address belongs to a node of another cluster"));
            } else if (compass.now() instanceof Standing.Following following && !OWN_PATHS.contains(request.path())) {
                forwarding.forward(request, following.leader());
            } else {
                local.handle(request);
            }
        });
    }

    /** Call it once the port is open, and before the scheduler starts. */
    public Future<Void> join(
            Scheduler scheduler,
            @Nullable String advertise,
            HttpSettings settings,
            int port,
            Function<Deployable, Future<Void>> deploy) {
        file.applyTo(scheduler);
        return vertx.executeBlocking(
                        () -> Advertised.of(
                                advertise,
                                proxied,
                                settings,
                                port,
                                requireNonNull(certificate).pem()),
                        false)
                .compose(address -> {
                    advertised = address;
                    return deploy.apply(file).compose(inForce -> deploy.apply(election));
                });
    }

    private void oneHop(HttpServerRequest request, Handler<HttpServerRequest> local) {
        if (election.claims()) {
            local.handle(request);
        } else {
            Replies.refuse(request.response(), PeerCalls.notLeading(compass.now()));
        }
    }

    private boolean isForwarded(HttpServerRequest request) {
        return PeerSecrets.match(requireNonNull(secrets).forwarding(), request.getHeader(PeerSecrets.HEADER));
    }

    private Report report(long claim) {
        Advertised address = requireNonNull(advertised);
        return new Report(
                address.host(),
                address.url(),
                address.certificate(),
                Build.CURRENT.version(),
                claim,
                file.ownFingerprint(),
                file.problem(),
                1000 * clock.offsetSeconds());
    }

    private Future<Server.Cluster> nodes() {
        return membership
                .roll()
                .timeout(5, TimeUnit.SECONDS)
                .recover(fault ->
                        Future.failedFuture(OperationException.unavailable("the store is not available; try again")))
                .map(roll -> new Server.Cluster(
                        roll.term(),
                        roll.members().stream()
                                .map(member -> view(roll, member))
                                .sorted(Comparator.comparing(Server.Node::role)
                                        .thenComparing(node -> String.valueOf(node.url())))
                                .toList()));
    }

    private Server.Node view(Membership.Roll roll, Membership.Member member) {
        Report report = Lease.reportOf(member);
        Server.NodeRole role = Lease.leader(roll).filter(member::equals).isPresent()
                ? Server.NodeRole.LEADER
                : Lease.isAlive(member) ? Server.NodeRole.STANDBY : Server.NodeRole.LOST;
        return new Server.Node(
                member.id(),
                report.host(),
                report.url(),
                role,
                member.id().equals(id),
                report.version(),
                roll.now().minus(member.silence()),
                report.clockOffsetMs(),
                report.croniqfile() != null && !report.croniqfile().equals(file.storedFingerprint()),
                report.problem());
    }
}
