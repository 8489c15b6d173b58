import java.util.List;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.ExecutionsApi;
import org.openapitools.client.api.JobsApi;
import org.openapitools.client.api.RunnersApi;
import org.openapitools.client.api.WorkApi;
import org.openapitools.client.model.Ack;
import org.openapitools.client.model.NewJob;
import org.openapitools.client.model.Poll;
import org.openapitools.client.model.Trigger;
import org.openapitools.client.model.TriggerBatch;

/** Creates a job, triggers it in a batch and runs it, through a client that openapi-generator made. */
public final class GeneratedClient {
    private GeneratedClient() {}

    public static void main(String[] args) throws ApiException {
        ApiClient client = new ApiClient();
        client.updateBaseUri(System.getenv().getOrDefault("CRONIQ_SERVER_URL", "http://localhost:4000"));
        client.setRequestInterceptor(
                request -> request.header("Authorization", "ApiKey " + System.getenv("CRONIQ_API_KEY")));
        JobsApi jobs = new JobsApi(client);
        WorkApi work = new WorkApi(client);

        System.out.println("created "
                + jobs.createJob(new NewJob().jobKey("demo:generated")).getJobKey());
        var batch = new TriggerBatch()
                .triggers(List.of(new Trigger().jobKey("demo:generated"), new Trigger().jobKey("demo:missing")));
        for (var result : jobs.triggerBatch(batch).getResults()) {
            System.out.println(
                    result.getError() == null ? "queued " + result.getQueued() : "refused " + result.getStatus());
        }
        for (var item : work.poll(new Poll().runnerId("generated").jobKeys(List.of("demo:generated")))
                .getWork()) {
            work.ack(new Ack()
                    .runnerId("generated")
                    .executionId(item.getExecutionId().toString())
                    .status(Ack.StatusEnum.SUCCESS));
            System.out.println("it is "
                    + new ExecutionsApi(client)
                            .getExecution(item.getExecutionId(), 0)
                            .getState());
        }
        System.out.println(
                "its runner is " + new RunnersApi(client).getRunner("generated").getStatus());
    }
}
