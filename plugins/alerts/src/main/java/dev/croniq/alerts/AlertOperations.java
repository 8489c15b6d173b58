package dev.croniq.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.croniq.feature.Diff;
import dev.croniq.feature.Host;
import dev.croniq.feature.Owners;
import dev.croniq.feature.reports.JobReport;
import dev.croniq.plugin.OperationException;
import dev.croniq.plugin.alert.Alert;
import dev.croniq.plugin.input.Checks;
import dev.croniq.plugin.model.AlertDelivery;
import dev.croniq.plugin.model.AlertRule;
import dev.croniq.plugin.model.Ids;
import dev.croniq.plugin.model.Silence;
import dev.croniq.plugin.model.Silence.Acknowledgement;
import dev.croniq.plugin.model.Silence.Mode;
import dev.croniq.plugin.model.Silence.Mute;
import dev.croniq.plugin.model.Silence.RuleOverride;
import dev.croniq.plugin.operations.Alerts;
import dev.croniq.plugin.operations.Caller;
import dev.croniq.plugin.operations.Operation.None;
import dev.croniq.plugin.operations.Teams;
import dev.croniq.runner.common.Glob;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

record AlertOperations(Host host, ChannelViews channelViews) implements Alerts {
    private static final int USUAL_PAGE = 50;
    private static final int MOST_MUTES = 100;
    private static final String SINCE_ENDED = "\nThis alert comes late, and the trouble has ended since.";
    private static final Duration USUAL_ACK = Duration.ofDays(3);
    private static final Duration LONGEST_ACK = Duration.ofDays(7);

    @Override
    public Future<Config> config(Caller caller, None request) {
        Sight sight = sight(caller);
        return channelViews
                .all(sight)
                .compose(channels -> read(engine -> new Config(
                        channels,
                        sight.rules(engine.troubles.rules),
                        engine.silences.overrides.all().stream()
                                .filter(override -> sight.seesRule(override.ruleName(), engine.troubles.rules))
                                .toList())));
    }

    @Override
    public Future<Gaps> gaps(Caller caller, None request) {
        return config(caller, request).compose(config -> {
            List<AlertRule> rules = new ArrayList<>(config.rules());
            config.overrides().stream()
                    .filter(override -> override.mode() == Mode.DISABLED && override.until() == null)
                    .forEach(off -> rules.removeIf(rule -> rule.name().equals(off.ruleName())));
            List<ChannelView> broken = config.channels().stream()
                    .filter(one -> one.problem() != null)
                    .toList();
            return host.withJobs(
                            caller,
                            jobs -> AlertRule.unheard(rules, jobs.stream().map(JobReport::job)))
                    .map(unheard -> new Gaps(!config.channels().isEmpty(), broken, unheard));
        });
    }

    @Override
    public Future<List<DeliveryView>> deliveries(Caller caller, Filter request) {
        int limit = Checks.within("limit", request.limit(), USUAL_PAGE, 1, Checks.BATCH);
        UUID untilId = request.untilId();
        Instant since = request.since();
        String jobs = request.jobKey();
        return read(engine -> engine.outbox.all())
                .map(all -> all.stream()
                        .filter(sight(caller)::sees)
                        .map(sight(caller)::view)
                        .filter(view ->
                                (jobs == null || (view.jobKey() != null && Glob.matchesListed(jobs, view.jobKey())))
                                        && is(request.ruleName(), view.ruleName())
                                        && is(request.channelName(), view.channelName())
                                        && is(request.state(), view.state())
                                        && (since == null || !view.firedAt().isBefore(since))
                                        && (untilId == null || Ids.ORDER.compare(view.deliveryId(), untilId) < 0))
                        .sorted(Comparator.comparing(DeliveryView::deliveryId, Ids.ORDER.reversed()))
                        .limit(limit)
                        .toList());
    }

    @Override
    public Future<DeliveryView> delivery(Caller caller, Id request) {
        return read(engine -> sight(caller).view(find(engine, caller, request.id())));
    }

    @Override
    public Future<DeliveryView> resend(Caller caller, Id request) {
        return ask(engine -> {
            AlertDelivery failed = find(engine, caller, request.id());
            if (failed.state() != AlertDelivery.State.FAILED) {
                throw OperationException.conflict("not_failed", "only a delivery that has failed can be sent again");
            }
            if (channelViews.sender().channel(failed.channel()).isEmpty()) {
                throw OperationException.conflict("no_channel", "the Croniqfile no longer has its channel");
            }
            Alert alert = failed.alert();
            boolean over = !engine.troubles.stillHolds(alert);
            if (over && !alert.cause().endsWith(SINCE_ENDED)) {
                if (alert.kind().isRecovery()) {
                    throw OperationException.conflict("outdated", "there has been trouble again since this recovery");
                }
                alert = alert.withCause(alert.cause() + SINCE_ENDED);
            }
            AlertDelivery again = Outbox.reopened(failed.withAlert(alert));
            engine.outbox.put(again);
            if (over && !failed.reachedAnyone()) {
                engine.troubles.closeBehind(again);
            }
            audit(engine, caller, "alert_delivery.resend", request.id().toString(), null);
            return sight(caller).view(again);
        });
    }

    @Override
    public Future<DeliveryView> test(Caller caller, Name channel) {
        AlertSender sender = channelViews.sender();
        Owners owners = host.configuration().owners();
        String team = channel.name().substring(channel.name().lastIndexOf('@') + 1);
        if (channel.name().contains("@")
                && (caller.teams().contains(team)
                        || (caller.jobKeys().isEmpty() && owners.names().contains(team)))
                && sender.channel(channel.name()).isEmpty()) {
            return whyUnusable(team, channel.name());
        }
        if (!owners.isChannelOf(caller, channel.name())) {
            caller.requireAllJobs();
        }
        if (sender.channel(channel.name()).isEmpty()) {
            throw OperationException.notFound("alert channel", channel.name());
        }
        String cause = "%s sent this to try the channel '%s'".formatted(caller.name(), channel.name());
        Future<Alert> sample = ask(engine -> {
            audit(engine, caller, "alert_channel.test", channel.name(), null);
            return Alert.of(
                    engine.turn.newId(), "test", Alert.Kind.TEST, "test", "A test alert", cause, engine.turn.now());
        });
        return sample.compose(alert ->
                        sender.attempt(AlertDelivery.of(alert, channel.name(), AlertDelivery.State.PENDING), Set.of()))
                .compose(attempt -> ask(engine -> {
                    AlertDelivery tried = Outbox.after(attempt, false, engine.turn.now());
                    engine.outbox.put(tried);
                    // Whoever tries a channel sees it fail, so only its mending is news to the others.
                    if (tried.state() == AlertDelivery.State.DELIVERED) {
                        engine.checkChannel(tried);
                    }
                    return DeliveryView.of(tried);
                }));
    }

    private <T> Future<T> whyUnusable(String team, String channel) {
        return host.operations()
                .teams()
                .get(Caller.SYSTEM, new Teams.Name(team))
                .compose(found -> Future.failedFuture(found.channels().stream()
                        .filter(one -> one.alertChannel().equals(channel))
                        .findAny()
                        .map(one ->
                                OperationException.conflict("unusable", "this channel is unusable: " + one.target()))
                        .orElseGet(() -> OperationException.notFound("alert channel", channel))));
    }

    @Override
    public Future<RuleOverride> snooze(Caller caller, Snooze request) {
        return override(caller, request.name(), Mode.SNOOZED, null, ahead("until", request.until()), request.note());
    }

    @Override
    public Future<RuleOverride> disable(Caller caller, Disable request) {
        return override(caller, request.name(), Mode.DISABLED, null, expiry(request.expiresAt()), request.note());
    }

    @Override
    public Future<RuleOverride> throttle(Caller caller, Throttle request) {
        Duration throttle = Checks.duration("throttle", request.throttle());
        return override(caller, request.name(), Mode.THROTTLED, throttle, expiry(request.expiresAt()), request.note());
    }

    @Override
    public Future<RuleOverride> override(Caller caller, Name rule) {
        return read(engine -> engine.silences
                .overrides
                .find(rule.name())
                .filter(found -> sight(caller).seesRule(rule.name(), engine.troubles.rules))
                .orElseThrow(() -> OperationException.notFound("override of the rule", rule.name())));
    }

    @Override
    public Future<Void> removeOverride(Caller caller, Name rule) {
        sight(caller).requireOwnRule(rule.name());
        return remove(caller, all -> all.overrides, "alert_rule.restore", rule.name());
    }

    @Override
    public Future<List<MuteView>> mutes(Caller caller, None request) {
        return read(engine -> engine.silences.mutes.all().stream()
                        .flatMap(mute -> sight(caller).mute(mute, engine.troubles.rules).stream())
                        .toList())
                .compose(all -> views(caller, all));
    }

    @Override
    public Future<MuteView> mute(Caller caller, NewMute request) {
        Instant until = ahead("until", request.until());
        Instant from = requireNonNullElse(request.from(), host.clock().instant());
        if (!from.isBefore(until)) {
            throw OperationException.invalidValue("until", "must be after from");
        }
        String glob = globs(request);
        String note = note(request.note());
        Future<List<Mute>> made = ask(engine -> {
            if (request.ruleName() != null) {
                requireRule(engine, caller, request.ruleName());
            }
            if (engine.silences.mutes.all().size() >= MOST_MUTES) {
                throw OperationException.conflict("too_many", "there are %s mutes; delete one".formatted(MOST_MUTES));
            }
            UUID id = engine.turn.newId();
            Mute mute = new Mute(id, request.ruleName(), glob, from, until, note, caller.name(), engine.turn.now());
            requireOwn(caller, mute);
            engine.silences.mutes.put(mute);
            audit(engine, caller, "alert_mute.create", id.toString(), mute);
            return List.of(mute);
        });
        return made.compose(one -> views(caller, one)).map(one -> one.get(0));
    }

    /** Null for every alert. An empty list is refused, since it may mean none as well as all. */
    private static @Nullable String globs(NewMute request) {
        if (request.jobKey() == null && request.jobKeys() == null) {
            return null;
        }
        String field = request.jobKey() == null ? "job_keys" : "job_key";
        List<String> given = new ArrayList<>(Checks.names("job_keys", request.jobKeys()));
        if (request.jobKey() != null) {
            given.add(0, request.jobKey());
        }
        String list = Checks.text(field, String.join(", ", given));
        if (Checks.names(field, Glob.split(list)).isEmpty()) {
            throw OperationException.invalidValue(field, "must name a job; leave it out to mute every alert");
        }
        return list;
    }

    /** A caller of some jobs is not told which others exist, nor that a pattern is idle for lack of them. */
    private Future<List<MuteView>> views(Caller caller, List<Mute> mutes) {
        return host.withJobs(caller, jobs -> {
            List<String> keys = jobs.stream().map(job -> job.job().key()).toList();
            Function<Mute, List<String>> idle =
                    mute -> mute.jobKey() == null || !caller.jobKeys().isEmpty()
                            ? List.of()
                            : Glob.unmatched(mute.jobKey(), keys);
            return mutes.stream()
                    .map(mute -> MuteView.of(mute, idle.apply(mute)))
                    .toList();
        });
    }

    @Override
    public Future<Void> unmute(Caller caller, Id request) {
        String id = request.id().toString();
        return read(engine -> engine.silences
                        .mutes
                        .find(id)
                        .filter(mute ->
                                sight(caller).mute(mute, engine.troubles.rules).isPresent())
                        .orElseThrow(() -> OperationException.notFound("mute", id)))
                .compose(mute -> {
                    requireOwn(caller, mute);
                    return remove(caller, all -> all.mutes, "alert_mute.delete", id);
                });
    }

    private void requireOwn(Caller caller, Mute mute) {
        if (!sight(caller).isOwn(mute)) {
            caller.requireAllJobs();
        }
    }

    @Override
    public Future<List<Acknowledgement>> acknowledgements(Caller caller, None request) {
        return read(engine -> engine.silences.acknowledgements.all().stream()
                .filter(ack -> caller.mayUse(ack.jobKey()))
                .toList());
    }

    @Override
    public Future<Acknowledgement> acknowledgement(Caller caller, JobKey request) {
        return read(engine -> engine.silences.acknowledgements.require(request.jobKey()));
    }

    @Override
    public Future<Acknowledgement> acknowledge(Caller caller, Acknowledge request) {
        Instant now = host.clock().instant();
        Instant until = ahead("until", requireNonNullElse(request.until(), now.plus(USUAL_ACK)));
        if (until.isAfter(now.plus(LONGEST_ACK))) {
            throw OperationException.invalidValue("until", "must be at most 7 days ahead");
        }
        String note = note(request.note());
        return ask(engine -> {
            String jobKey = engine.turn.scheduler().job(request.jobKey()).job().key();
            Acknowledgement ack = new Acknowledgement(jobKey, until, note, caller.name(), engine.turn.now(), 0);
            engine.silences.acknowledgements.put(ack);
            audit(engine, caller, "job.alert_ack", jobKey, ack);
            return ack;
        });
    }

    @Override
    public Future<Void> removeAcknowledgement(Caller caller, JobKey request) {
        return remove(caller, all -> all.acknowledgements, "job.alert_unack", request.jobKey());
    }

    private Future<RuleOverride> override(
            Caller caller,
            String rule,
            Mode mode,
            @Nullable Duration throttle,
            @Nullable Instant until,
            @Nullable String given) {
        sight(caller).requireOwnRule(rule);
        String note = note(given);
        return ask(engine -> {
            requireRule(engine, caller, rule);
            RuleOverride override =
                    new RuleOverride(rule, mode, throttle, until, note, caller.name(), engine.turn.now());
            Object diff = engine.silences
                    .overrides
                    .find(rule)
                    .<Object>map(before -> Diff.between(before, override))
                    .orElse(override);
            engine.silences.overrides.put(override);
            audit(engine, caller, "alert_rule.override", rule, diff);
            return override;
        });
    }

    private Future<Void> remove(
            Caller caller, Function<Silences, Silences.Shelf<?>> shelfOf, String action, String id) {
        Future<Silence> removed = ask(engine -> {
            Silence silence = shelfOf.apply(engine.silences).require(id);
            shelfOf.apply(engine.silences).remove(id);
            audit(engine, caller, action, id, silence);
            return silence;
        });
        return removed.mapEmpty();
    }

    private AlertDelivery find(AlertEngine engine, Caller caller, UUID id) {
        return engine.outbox
                .find(id)
                .filter(sight(caller)::sees)
                .orElseThrow(() -> OperationException.notFound("delivery", id));
    }

    private Sight sight(Caller caller) {
        return new Sight(
                caller,
                host.configuration().owners(),
                host.configuration().file().channels());
    }

    private <T> Future<T> read(Function<AlertEngine, T> query) {
        return host.read(AlertEngine.class, query);
    }

    private <T> Future<T> ask(Function<AlertEngine, T> command) {
        return host.ask(AlertEngine.class, command);
    }

    private void audit(AlertEngine engine, Caller caller, String action, String id, @Nullable Object diff) {
        engine.turn.audit(host.auditor().event(caller, action, action.substring(0, action.indexOf('.')), id, diff));
    }

    private @Nullable Instant expiry(@Nullable Instant time) {
        return time == null ? null : ahead("expires_at", time);
    }

    private Instant ahead(String field, Instant time) {
        if (!time.isAfter(host.clock().instant())) {
            throw OperationException.invalidValue(field, "must be in the future");
        }
        return time;
    }

    private void requireRule(AlertEngine engine, Caller caller, String name) {
        engine.followTeams();
        AlertRule rule = sight(caller).rules(engine.troubles.rules).stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> OperationException.notFound("alert rule", name));
        if (rule.origin() == AlertRule.Origin.HOOK) {
            throw OperationException.conflict("failure_hook", "the failure hook runs on every final failure");
        }
    }

    private static @Nullable String note(@Nullable String note) {
        return note == null ? null : Checks.text("note", note);
    }

    private static boolean is(@Nullable Object wanted, @Nullable Object actual) {
        return wanted == null || wanted.equals(actual);
    }
}
