package dev.croniq.plugin.operations;

import io.vertx.core.Future;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Function;

/**
 * All that Croniq and its plugins can do. REST, the bridge, MCP, plugins and embedded use go through these and nothing
 * else. A refusal comes in the future, as an {@link dev.croniq.plugin.OperationException}.
 */
public interface Operations {
    List<Declaration> declarations();

    /** Checks the caller's rights, and runs the operation. */
    Future<Object> call(Call call);

    /** The operations of one interface, which may be a plugin's own. */
    @SuppressWarnings("unchecked")
    default <T> T of(Class<T> group) {
        return (T) Proxy.newProxyInstance(group.getClassLoader(), new Class<?>[] {group}, (self, method, given) -> {
            Declaration operation = Declaration.of(method);
            if (operation == null) {
                return method.isDefault()
                        ? InvocationHandler.invokeDefault(self, method, given)
                        : method.invoke(this, given);
            }
            return call(new Call(
                    operation,
                    (Caller) given[0],
                    given[1],
                    operation.form() == Declaration.Form.WAITING ? (Future<Void>) given[2] : null,
                    operation.form() == Declaration.Form.STREAMING ? (EventSink) given[2] : null));
        });
    }

    /** The same operations, with each call going another way. */
    default Operations through(Function<Call, Future<Object>> way) {
        return new Operations() {
            @Override
            public List<Declaration> declarations() {
                return Operations.this.declarations();
            }

            @Override
            public Future<Object> call(Call call) {
                return Future.succeededFuture(call).compose(way);
            }
        };
    }

    default Work work() {
        return of(Work.class);
    }

    default Triggers triggers() {
        return of(Triggers.class);
    }

    default Tasks tasks() {
        return of(Tasks.class);
    }

    default Reload reload() {
        return of(Reload.class);
    }

    default JobSources sources() {
        return of(JobSources.class);
    }

    default Jobs jobs() {
        return of(Jobs.class);
    }

    default Schedules schedules() {
        return of(Schedules.class);
    }

    default Calendars calendars() {
        return of(Calendars.class);
    }

    default Runners runners() {
        return of(Runners.class);
    }

    default Executions executions() {
        return of(Executions.class);
    }

    default DeadLetters deadLetters() {
        return of(DeadLetters.class);
    }

    default Alerts alerts() {
        return of(Alerts.class);
    }

    default Explanations explanations() {
        return of(Explanations.class);
    }

    default Backfills backfills() {
        return of(Backfills.class);
    }

    default Chains chains() {
        return of(Chains.class);
    }

    default Heartbeats heartbeats() {
        return of(Heartbeats.class);
    }

    default Insights insights() {
        return of(Insights.class);
    }

    default Trends trends() {
        return of(Trends.class);
    }

    default Notes notes() {
        return of(Notes.class);
    }

    default Exports exports() {
        return of(Exports.class);
    }

    default Attention attention() {
        return of(Attention.class);
    }

    default Dashboard dashboard() {
        return of(Dashboard.class);
    }

    default Server server() {
        return of(Server.class);
    }

    default Language language() {
        return of(Language.class);
    }

    default Users users() {
        return of(Users.class);
    }

    default Teams teams() {
        return of(Teams.class);
    }

    default OwnAccount ownAccount() {
        return of(OwnAccount.class);
    }

    default ApiClients apiClients() {
        return of(ApiClients.class);
    }

    default ApiKeys apiKeys() {
        return of(ApiKeys.class);
    }

    default SchedulerEvents schedulerEvents() {
        return of(SchedulerEvents.class);
    }

    default Audit audit() {
        return of(Audit.class);
    }
}
